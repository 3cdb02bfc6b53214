// What a file's first records say, without importing it.
import { parse as parseLeniently } from "jsonc-parser";
import type { Format } from "../importers/format";
import { FORMATS } from "../importers/formats";
import { asObjects, type JsonObject } from "../importers/json";
import { MAX_RECORD_BYTES, MAX_UNRECOGNISED } from "../importers/limits";
import { RecordSplitter } from "../importers/record-splitter";
import { startOf } from "../io/bytes";

/** Codex writes about 50 kB of instructions before the first prompt. */
const START_BYTES = 256 * 1024;
/** A log may open with a few very long lines, such as a prompt with an image. Its start reaches past those. */
const [LOG_START_BYTES, LOG_START_RECORDS] = [32 * 2 ** 20, 20];
const LOG_NAME = /\.(jsonl|ndjson)(\.(gz|zst))?$/i;
/** What tells a document is mostly in its first few kB, and parsing a part of one is slow. */
const GLANCE_BYTES = [2048, 16 * 1024];
const USUAL_NAME = /\.(json|jsonl|ndjson|har|traj|log|txt)(\.(gz|zst))?$/i;

export interface Sighting {
  format: Format;
  record: JsonObject;
  /**
   * A `glance` is the first record's beginning, which comes again. The last record may be the beginning of a `long`
   * one, or `cut` off by the end of the file.
   */
  extent: "glance" | "whole" | "long" | "cut";
}

export interface ProbeOptions {
  /** Reads on past the file's start, as far as one record may go. */
  deep?: boolean;
  glances?: boolean;
}

/** The records from the first that a format recognises. Throws an InputError if the file cannot be read. */
export async function* probe(
  path: string,
  { deep = false, glances = false }: ProbeOptions = {},
): AsyncGenerator<Sighting> {
  let format: Format | undefined;
  let [size, count, lastEnd] = [0, 0, 0];
  function* sight(records: JsonObject[], extent: Sighting["extent"]): Generator<Sighting> {
    for (const record of records) {
      const found = format ?? FORMATS.find((candidate) => candidate.recognises(record));
      if (extent !== "glance") format = found;
      if (found) yield { format: found, record, extent };
    }
  }
  const records: JsonObject[] = [];
  const splitter = new RecordSplitter({
    record: ({ value, end }) => {
      records.push(value);
      lastEnd = end;
      count++;
    },
    problem: () => count++,
  });
  const start: Buffer[] = [];
  const reach = deep ? MAX_RECORD_BYTES : LOG_NAME.test(path) ? LOG_START_BYTES : START_BYTES;
  for await (const chunk of startOf(path, reach, reach > START_BYTES)) {
    for (const length of glances && size === 0 ? GLANCE_BYTES : []) {
      const text = new TextDecoder().decode(chunk.subarray(0, length));
      // A string that the cut runs through would be clipped, so it is left out.
      yield* sight(recordsBegunIn(text.slice(0, text.lastIndexOf('",') + 1)), "glance");
    }
    // Line by line, so that nothing is parsed after the caller has seen enough.
    for (let from = 0, to; from < chunk.length; from = to) {
      to = chunk.indexOf(0x0a, from + 1024) + 1 || chunk.length;
      splitter.write(chunk.subarray(from, to));
      yield* sight(records.splice(0), "whole");
      if (!format && count > MAX_UNRECOGNISED) return;
      if (!deep && size + from >= START_BYTES && count >= LOG_START_RECORDS) return;
    }
    if (size < START_BYTES) start.push(Buffer.from(chunk.subarray(0, START_BYTES)));
    size += chunk.length;
  }
  // One long record, such as a saved request or a prompt with an image, is read as far as it goes.
  const rest = new TextDecoder().decode(Buffer.concat(start).subarray(lastEnd));
  yield* sight(recordsBegunIn(rest.replace(/^\s*,/, "")), size >= START_BYTES ? "long" : "cut");
}

/** Tells a damaged transcript from a file of another kind. Throws an InputError if the file cannot be read. */
export async function beginsLikeTranscript(path: string): Promise<boolean> {
  return (await firstOf(probe(path))) !== undefined;
}

/** Whether the file is worth opening. */
export async function looksLikeTranscript(path: string): Promise<boolean> {
  const first = await firstOf(probe(path, { deep: true })).catch(() => undefined);
  return first !== undefined && first.extent !== "cut";
}

/** For a file that nobody named. Spares parsing pictures, archives and code. */
export async function mayBeTranscript(path: string): Promise<boolean> {
  if (USUAL_NAME.test(path)) return true;
  return /^\s*[[{]/.test(new TextDecoder().decode(await firstOf(startOf(path, 256, false))));
}

async function firstOf<T>(items: AsyncIterable<T>): Promise<T | undefined> {
  for await (const item of items) return item;
  return undefined;
}

function recordsBegunIn(text: string): JsonObject[] {
  return asObjects([parseLeniently(text) as unknown].flat());
}
