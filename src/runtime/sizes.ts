// Sizes any value as the model would get it, and shares room among its fields.
import { MOST_CHARACTERS_PER_TOKEN } from "./constants";
import { measureFor, type Model } from "./estimate";
import { blockText, isBlocks, isKept, isMedia, type Fields } from "./kinds";
import { served } from "./pages";

/** Errors, media and pages are never cut. */
export const isWhole = (value: unknown): boolean =>
  value instanceof Error || isMedia(value) || served.has(value);

const withoutBigInt = (part: unknown): unknown => (typeof part === "bigint" ? String(part) : part);

export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer is several times slower, so it is kept for the values that need it.
    return JSON.stringify(value, (_, part: unknown) => withoutBigInt(part));
  }
}

const TOO_LONG = new RangeError();

/** Past `limit` it may say Infinity, which keeps huge values cheap. What `isFree` holds for is left out. */
export function sizeOf(value: unknown, limit: number, model: Model, isFree = isMedia): number {
  let left = limit * MOST_CHARACTERS_PER_TOKEN;
  const sizeOfText = (text: string): number => (text.length > left ? Infinity : measureFor(model)(text));
  if (isBlocks(value))
    return sizeOfText(
      value
        .map(blockText)
        .filter((text) => !isFree(text))
        .join("\n"),
    );
  try {
    const json = JSON.stringify([value], (_, part: unknown) => {
      if (isFree(part)) return null;
      if ((left -= typeof part === "string" ? part.length : 1) < 0) throw TOO_LONG;
      return withoutBigInt(part);
    });
    return measureFor(model)(json.slice(1, -1));
  } catch (error) {
    if (error === TOO_LONG) return Infinity;
    throw error;
  }
}

/** The most that any one field may take. Small fields leave what they do not need to the large ones. */
export function shareOf(fields: object, room: number, model: Model): number {
  const sizes: number[] = [];
  let left = room;
  for (const [key, field] of Object.entries(fields)) {
    left -= sizeOf(key, room, model) + 1;
    if (isKept(fields as Fields, key) || isWhole(field)) left -= sizeOf(field, room, model);
    else sizes.push(sizeOf(field, room, model));
    if (left < 0) return 0;
  }
  for (const [index, needed] of sizes.sort((a, b) => a - b).entries()) {
    if (needed > left / (sizes.length - index)) return left / (sizes.length - index);
    left -= needed;
  }
  return room;
}
