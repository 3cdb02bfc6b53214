// Fits a value into its budget without changing its kind.
import { MIN_PAGE, MOST_CHARACTERS_PER_TOKEN } from "./constants";
import { changedAt } from "./copies";
import { blockText, isBlocks, isFields, isKept, textKeysOf, type Fields } from "./kinds";
import { measureFor } from "./estimate";
import { firstPage, type Job, type Slot } from "./pages";
import { mapFields, shorten } from "./shorten";
import { isWhole, jsonOf, shareOf, sizeOf } from "./sizes";

export const slotIn = ({ keys }: Slot, key: string, room: number): Slot => ({
  room,
  keys: [...keys, key],
  inJson: true,
});

export function fit(value: unknown, slot: Slot, job: Job): unknown {
  const { room, keys } = slot;
  if (isWhole(value) || sizeOf(value, room, job, isWhole) <= room) return value;
  if (typeof value === "string") return firstPage(value, slot, job);
  if (isBlocks(value) && value.some(textKeysOf)) return fitBlocks(value, slot, job);
  if (!isFields(value) || "toJSON" in value) return value;
  const pageOf = (whole: unknown, left: number): string =>
    firstPage(jsonOf(whole), { room: left - 10, keys, inJson: true }, job);
  if (Array.isArray(value) && !value.some(isWhole)) return shapedLike(value, pageOf(value, room));

  const share = shareOf(value, room, job);
  const kept = Object.entries(value).filter(([key, field]) => isKept(value, key) || isWhole(field));
  const isLarge = ([, field]: [string, unknown]): boolean =>
    sizeOf(field, room, job) > Math.max(room / 2, MIN_PAGE);
  if (share >= MIN_PAGE || kept.some(isLarge))
    return mapFields(value, (field, key) => fit(field, slotIn(slot, key, Math.max(share, MIN_PAGE)), job));

  // There are too many large parts for a page each, so all of them are paged as one.
  if (Array.isArray(value)) {
    const [apart, rest] = [value.filter(isWhole), value.filter((item) => !isWhole(item))];
    if (apart.length > rest.length) return shapedLike(value, pageOf(value, room));
    return [
      ...(shapedLike(rest, pageOf(rest, room - sizeOf(apart, room, job))) as unknown[]),
      ...(apart as unknown[]),
    ];
  }
  const musts = Object.fromEntries(kept);
  const choices = [{ ...(shorten(value, room / 2, job) as Fields), ...musts }, musts];
  const shown = choices.find((fields) => sizeOf(fields, room, job) + MIN_PAGE <= room) ?? {};
  return { ...shown, page: pageOf(value, room - sizeOf(shown, room, job)) };
}

export function fitBlocks(blocks: Fields[], { room, inJson }: Slot, job: Job): Fields[] {
  if (sizeOf(blocks, room, job, isWhole) <= room) return blocks;
  const written = blocks.filter(textKeysOf);
  const texts = written.map((block) => blockText(block) ?? "");
  const share = shareOf(texts, room - 20 * texts.length, job);
  if (share >= MIN_PAGE) {
    const fitText = (text: string): string =>
      isWhole(text) || fitsAsText(text, share, job)
        ? text
        : firstPage(text, { room: share, keys: [], inJson }, job);
    return blocks.map((block) => {
      const keys = textKeysOf(block);
      return keys ? (changedAt(block, keys, fitText(blockText(block) ?? "")) as Fields) : block;
    });
  }
  const isBare = written.every((block) => block["type"] === "text" && Object.keys(block).length === 2);
  const text = firstPage(
    isBare ? texts.join("\n") : jsonOf(written),
    { room: room - 20, keys: [], inJson },
    job,
  );
  return [{ type: "text", text }, ...blocks.filter((block) => !textKeysOf(block))];
}

export const fitsAsText = (text: string, room: number, job: Job): boolean =>
  text.length <= room * MOST_CHARACTERS_PER_TOKEN && measureFor(job)(text) <= room;

function shapedLike(value: unknown, page: string): unknown {
  return Array.isArray(value) ? [shapedLike(value[0], page)] : isFields(value) ? { page } : page;
}
