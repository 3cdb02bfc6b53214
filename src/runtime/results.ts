// Bounds what the model sees of a tool's result, which in an MCP result or a message is only a part of it.
import { FRAMING, MIN_PAGE, SNIPPET } from "./constants";
import { changed, changedAt } from "./copies";
import { fit, fitBlocks, fitsAsText, slotIn } from "./fit";
import { isFenced } from "./guide";
import { parsedJson } from "./json-source";
import { blockText, isBlocks, isFailure, isFields, isKept, isToolMessage, type Fields } from "./kinds";
import { firstPage, knowsNoModel, roomAlone, type Job, type Slot } from "./pages";
import { mapFields, shorten } from "./shorten";
import { isWhole, jsonOf, shareOf, sizeOf } from "./sizes";

export function fitResult(value: unknown, job: Job): unknown {
  const slot: Slot = { room: job.tokens - FRAMING, keys: [], inJson: false };
  if (isWhole(value)) return value;
  if (typeof value === "string")
    return fitsAsText(value, slot.room, job)
      ? value
      : firstPage(value, { ...slot, room: roomAlone({ ...job, escaped: knowsNoModel(job) }) }, job);
  if (!isFields(value)) return value;
  if (isToolMessage(value))
    return isFailure(value) ? value : changed(value, { content: fitResult(value["content"], job) });
  if (sizeOf(value, slot.room, job, isWhole) <= slot.room) return value;

  // A fence may open in one field or block and close in another.
  if (job.guide && isFenced(JSON.stringify(value, sketch))) job.untrusted ??= true;
  return isBlocks(value["content"]) && !("toJSON" in value)
    ? fitMcp(value, slot, job)
    : fit(value, slot, job);
}

function sketch(_: string, part: unknown): unknown {
  if (typeof part === "string" || Array.isArray(part))
    return part.slice(0, typeof part === "string" ? 500 : 10);
  return typeof part === "bigint" ? 0 : part;
}

/** A client shows the model the text or the structure, so each must be whole or lead to the rest. */
function fitMcp(result: Fields, slot: Slot, job: Job): unknown {
  const { room } = slot;
  const { content, structuredContent } = result as { content: Fields[]; structuredContent?: unknown };
  const others = Object.entries(result).filter(
    ([key]) => !["content", "structuredContent", "_meta"].includes(key),
  );
  const left = room - sizeOf(others, room, job) - 20;
  if (left < room / 2) {
    const { _meta, ...seen } = result;
    return _meta === undefined ? fit(result, slot, job) : { ...(fit(seen, slot, job) as Fields), _meta };
  }
  const fits = (copy: unknown): boolean => sizeOf(copy, room, job, isWhole) <= room;
  if (result["isError"] || result["is_error"] || (fits(content) && fits(structuredContent))) return result;

  const half = { ...slot, room: left / 2 };
  const { structure, json } = fitStructure(structuredContent, half, job);
  const isInText = (block: Fields): boolean =>
    blockText(block) === json || JSON.stringify(parsedJson(blockText(block) ?? "")) === json;
  const blocks =
    json === undefined || content.some(isInText) ? content : [...content, { type: "text", text: json }];
  const structureSize = sizeOf(structure, room, job);
  const forText = structureSize > room ? left : Math.max(left - structureSize, half.room);
  return changed(result, {
    content: fitBlocks(blocks, { ...slot, room: forText }, job),
    structuredContent: structure,
  });
}

/** `json` is the whole structure, if a part of it is now only in a page of that. */
function fitStructure(whole: unknown, slot: Slot, job: Job): { structure: unknown; json?: string } {
  const { room } = slot;
  if (!isFields(whole) || sizeOf(whole, 2 * room, job, isWhole) <= room) return { structure: whole };
  const trial = { ...job, made: new Map(job.made) };
  const paged = pageTexts(whole, slot, trial);
  if (sizeOf(paged, room, job) <= room) {
    for (const [id, stored] of trial.made) job.made.set(id, stored);
    return { structure: paged };
  }

  const short = shorten(whole, room / 4, job);
  const { pageField } = job;
  const hasField = pageField !== undefined && !Array.isArray(whole) && !(pageField in whole);
  const keys = hasField ? [pageField] : longestText(whole, short, []).keys;
  // With no place for a header in its schema, it could only be cut in silence.
  if (keys.length === 0) return { structure: whole };
  const json = jsonOf(whole);
  const left = Math.max(room - sizeOf(changedAt(short, keys, ""), room, job), MIN_PAGE);
  return {
    structure: changedAt(short, keys, firstPage(json, { room: left, keys: [], inJson: true }, job)),
    json,
  };
}

/** Pages each long text in its place, and drops nothing. */
function pageTexts(value: unknown, slot: Slot, job: Job): unknown {
  if (typeof value === "string") return value.length > SNIPPET ? fit(value, slot, job) : value;
  if (!isFields(value) || isWhole(value) || "toJSON" in value) return value;
  const share = shareOf(value, slot.room, job);
  return share < MIN_PAGE
    ? value
    : mapFields(value, (field, key) => pageTexts(field, slotIn(slot, key, share), job));
}

/** Of the texts that `short` has kept, the one that was longest. So long a text is free, so a page can stand there. */
function longestText(whole: unknown, short: unknown, keys: string[]): { keys: string[]; length: number } {
  const none = { keys: [], length: SNIPPET };
  if (isWhole(whole)) return none;
  if (typeof whole === "string") return { keys, length: whole.length };
  if (!isFields(whole) || !isFields(short)) return none;
  return Object.keys(short)
    .filter((key) => !isKept(whole, key))
    .map((key) => longestText(whole[key], short[key], [...keys, key]))
    .reduce((longest, text) => (text.length > longest.length ? text : longest), none);
}
