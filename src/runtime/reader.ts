// Answers a page_ref from the stored result.
import { BAD_REQUEST } from "./constants";
import { sliceWhole } from "./cut";
import { jsonAt, parsedJson, stepsOf } from "./json-source";
import { itemInFull, listIn } from "./lists";
import { firstPage, roomAlone, servePage, type Job } from "./pages";
import { counted, lineRanges, linesOf, matchesOf } from "./search";
import type { LoadedResult } from "./stored";

/** A part of the result, to be paged in its turn, or one line that says why there is none. */
type Answer = { text: string; note?: string } | string;

export function parseRef(ref: unknown): { id: string; request: string } | undefined {
  const [, id, request = ""] =
    (typeof ref === "string" && /^\s*([0-9a-f]{32})(?::([^]*)|\s*)$/.exec(ref)) || [];
  return id ? { id, request } : undefined;
}

/** These are answered from the tool's own result, even under the id of an earlier answer. */
export const readsOriginal = (request: string): boolean => /^\s*(find|lines|path)=/.test(request);

export function answer(id: string, stored: LoadedResult, request: string, job: Job): string {
  const pages = `This result has pages 1 to ${stored.ends.length}.`;
  if (/^\s*\d+\s*$/.test(request)) {
    const number = Number(request);
    const exists = number >= 1 && number <= stored.ends.length;
    return exists ? servePage(id, stored, number, job.count) : `[No such page. ${pages}]`;
  }
  const part = partFor(stored, request.trimStart()) ?? `[No such item or range. ${pages}]`;
  if (typeof part === "string") return part;
  const slot = { room: roomAlone(stored), keys: [], inJson: stored.escaped === true };
  return firstPage(part.text, slot, job, part.note);
}

function partFor(stored: LoadedResult, request: string): Answer | undefined {
  const { text, untrusted } = stored;
  const [, name, argument = ""] = /^(find|lines|path)=([^]+)$/.exec(request) ?? [];
  if (name === "find") return { text: matchesOf(text, argument, untrusted ? "[untrusted] " : "") };
  if (name === "lines") return linesFor(text, argument);
  if (name === "path") return jsonFor(stored, argument.trim());

  const [, item, from, to] = /^(?:item(\d+)|(\d+)-(\d+))\s*$/.exec(request) ?? [];
  if (!item && !from) return BAD_REQUEST;
  const part = item ? itemOf(stored, Number(item)) : sliceWhole(text, Number(from), Number(to)) || undefined;
  return part === undefined ? undefined : { text: part };
}

function itemOf({ text, listed }: LoadedResult, number: number): string | undefined {
  if (listed) return listed.items[number - 1];
  const list = parsedJson(text) === undefined ? undefined : listIn(text);
  return list && itemInFull(list, number);
}

function linesFor(text: string, written: string): Answer {
  const asked = lineRanges(written);
  if (!asked || asked.length > 50) return BAD_REQUEST;
  const { lines, ranges, total } = linesOf(text, asked);
  if (ranges.length === 0) return `[No such lines. This result has ${counted(total, "line")}.]`;
  const given = ranges.map((range) => range.join("-")).join(", ");
  // The lines come bare, so the header says where they are not simply the ones asked for.
  return given === written && ranges.length === 1
    ? { text: lines }
    : { text: lines, note: `Lines ${given}.` };
}

function jsonFor({ text, keys = [] }: LoadedResult, path: string): Answer {
  const steps = stepsOf(path);
  if (!steps) return BAD_REQUEST;
  if (parsedJson(text) === undefined) return "[This result is not JSON. Ask with find=TEXT or lines=A-B.]";
  // A field is stored apart from the result that held it, and the model may start from either.
  const isFromResult = keys.every(
    (key, index) => typeof steps[index] !== "object" && String(steps[index]) === key,
  );
  const json = (isFromResult ? jsonAt(text, steps.slice(keys.length)) : undefined) ?? jsonAt(text, steps);
  return json === undefined ? "[Nothing is at that path. Try a shorter one, or find=TEXT.]" : { text: json };
}
