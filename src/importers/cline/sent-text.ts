// A session's file holds whole results. Cline cuts the middle out of each long text in them as it builds a prompt.
import { asIndex, asObject, isObject, type JsonObject } from "../json";

export const MAX_RESULT_LENGTH = 8000;
export const MAX_FILE_LENGTH = 50_000;
/** Nearly all text has between these many characters for each token. */
const [DENSEST, LIGHTEST] = [1.5, 8];

/** A value with each of its texts within `limit`, and the number of characters left out. */
export function cutTexts(value: unknown, limit: number): { value: unknown; omitted: number } {
  let omitted = 0;
  const cut = (inner: unknown): unknown => {
    if (Array.isArray(inner)) return inner.map(cut);
    if (isObject(inner) && inner.type !== "image")
      return Object.fromEntries(Object.entries(inner).map(([key, field]) => [key, cut(field)]));
    if (typeof inner !== "string" || inner.length <= limit) return inner;
    const kept = (limit - markOf(inner.length - limit).length) >> 1;
    omitted += inner.length - 2 * kept;
    return inner.slice(0, kept) + markOf(inner.length - 2 * kept) + inner.slice(-kept);
  };
  return { value: cut(value), omitted };
}

function markOf(omitted: number): string {
  return `\n\n...[truncated ${omitted} chars]...\n\n`;
}

/** The limit is a setting, and was higher in early versions. The replies around a message show if it was sent whole. */
export function wasSentWhole(
  [before, after]: [JsonObject | undefined, JsonObject | undefined],
  lengths: { cut: number; whole: number },
): boolean {
  const figure = (reply: JsonObject | undefined, key: string): number =>
    asIndex(asObject(reply?.metrics)[key]) ?? NaN;
  const growth =
    figure(after, "inputTokens") - figure(before, "inputTokens") - figure(before, "outputTokens");
  return growth > Math.max(lengths.cut / DENSEST, lengths.whole / LIGHTEST);
}
