// Turns one text into a stored result and its first page, and serves the later ones.
import { COSTLY_ID, FRAMING, UNTRUSTED, WRAPPING } from "./constants";
import { pageEnd, pageEnds } from "./cut";
import { measureFor, type Measure, type Model } from "./estimate";
import { guideTo, isFenced } from "./guide";
import { parsedJson } from "./json-source";
import { isReaderName } from "./kinds";
import { listEnds, listIn, listPage, type Layout } from "./lists";
import type { LoadedResult, StoredResult } from "./stored";
import { host } from "./stores";

/** One call's settings, and the results that it has to store. */
export interface Job extends Pick<
  StoredResult,
  "tool" | "tokens" | "family" | "scope" | "untrusted" | "source"
> {
  count: Measure | undefined;
  asList?: boolean | undefined;
  guide?: boolean | undefined;
  tail?: boolean | undefined;
  pageField?: string | undefined;
  newId?: (() => string) | undefined;
  made: Map<string, StoredResult>;
}

/** Where a first page goes. */
export interface Slot {
  room: number;
  /** The keys that lead to it in the tool's result. */
  keys: string[];
  /** It reaches the model inside JSON, not as the whole text of a result or a block. */
  inJson: boolean;
}

/** The pages given out last, so that they are not paged again under a smaller budget. */
export const served = new Set<unknown>();

function give(page: string): string {
  served.delete(page);
  if (served.add(page).size > 64) served.delete(served.values().next().value);
  return page;
}

function headerOf(
  id: string,
  { tool, untrusted }: Job | StoredResult,
  number: number,
  count: number,
  note = "",
): string {
  const call = isReaderName(tool) ? `${tool} with` : `${tool} with the same arguments plus`;
  const next = number < count ? `Next: call ${call} {"page_ref":"${id}:${number + 1}"}` : "End";
  const notes = [untrusted && UNTRUSTED, note].filter(Boolean).join(" ");
  return `[Page ${number} of ${count}. ${next}]${notes && ` [${notes}]`}\n`;
}

/** A page that comes alone gets the whole budget, less the JSON that a tool may put around it. */
export const roomAlone = ({ tokens, escaped }: Pick<StoredResult, "tokens" | "escaped">): number =>
  tokens - FRAMING - (escaped ? WRAPPING : 0);

/** With nothing known of the model, nothing is assumed of how a page reaches it. */
export const knowsNoModel = ({ family, count }: Job): boolean => !family && !count;

function measureUnder(id: string, model: Model, mayBeEscaped = false): Measure {
  const measure = measureFor(model, mayBeEscaped);
  return (text) => measure(text.includes(id) ? text.split(id).join(COSTLY_ID) : text);
}

function layoutOf(id: string, stored: StoredResult, count: Measure | undefined): Layout {
  const measure = measureUnder(id, { family: stored.family, count }, stored.escaped);
  const longestHeader = headerOf(id, stored, stored.text.length, stored.text.length + 1);
  return {
    id,
    measure,
    room: roomAlone(stored) - measure(longestHeader),
    isFull: stored.list === "full",
  };
}

export function servePage(
  id: string,
  stored: LoadedResult,
  number: number,
  count: Measure | undefined,
): string {
  const { text, ends, listed } = stored;
  const [from = 0, to = 0] = [ends[number - 2], ends[number - 1]];
  const list = stored.list && listIn(text);
  const body = list
    ? listPage(list, from, to, number === 1, layoutOf(id, stored, count))
    : text.slice(from, to);
  return give(headerOf(id, stored, number, ends.length) + (listed?.pages[number - 1] ?? body));
}

export const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** `note` follows the header's first bracket, where there is no guide. */
export function firstPage(text: string, { room, keys, inJson }: Slot, job: Job, note = ""): string {
  const id = job.newId?.() ?? hexOf(host.crypto.getRandomValues(new Uint8Array(16)));
  const { tool, tokens, family, scope, source, count, guide, tail = false } = job;
  const stored: StoredResult = {
    ...{ version: 2, tool, tokens, text, ends: [], family, scope, source },
    keys: keys.length > 0 ? keys : undefined,
    // The reader gives plain text, but a list's pages must all be measured alike.
    escaped: knowsNoModel(job) || (inJson && (!isReaderName(tool) || job.asList)) || undefined,
    untrusted: job.untrusted ?? ((guide && isFenced(text)) || undefined),
  };
  const later = { ...layoutOf(id, stored, count), isFull: guide === true };
  const measure = inJson ? measureUnder(id, job, true) : later.measure;
  const roomAfter = (words: string): number =>
    room - measure(headerOf(id, stored, 1, text.length + 1, words));

  const json = guide || job.asList ? parsedJson(text) : undefined;
  const words = guide ? guideTo({ id, text, json, keys, tail }, roomAfter(" "), measure) : note;
  const list = job.asList && !tail && json !== undefined ? listIn(text) : undefined;
  const itemEnds = list && listEnds(list, roomAfter(words), later);
  if (itemEnds) stored.list = guide ? "full" : "five";
  stored.ends =
    itemEnds ?? pageEnds(text, pageEnd(text, 0, roomAfter(words), measure), later.room, later.measure);

  const [end = 0] = stored.ends;
  if (stored.ends.length > 1 || itemEnds || guide) job.made.set(id, stored);
  const body = list && itemEnds ? listPage(list, 0, end, true, later) : text.slice(0, end);
  return give(headerOf(id, stored, 1, stored.ends.length, words) + body);
}
