// What a file's first bytes say, for files that nobody named.
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parse as parseLeniently } from "jsonc-parser";
import { FORMATS } from "../importers/formats";
import { asObjects } from "../importers/json";
import { openBytes } from "../io/bytes";

const USUAL_NAME = /\.(json|jsonl|ndjson|har|traj|log|txt)(\.(gz|zst))?$/i;
const [OPENING_BYTES, START_BYTES] = [256, 64 * 1024];

/** Spares parsing pictures, archives and code. */
export async function mayBeTranscript(path: string): Promise<boolean> {
  if (USUAL_NAME.test(path)) return true;
  return /^\s*[[{]/.test(legacyHookDecode(await buffer(createReadStream(path, { end: OPENING_BYTES }))));
}

/** Tells a damaged transcript from a file of another kind. Throws an InputError if the file cannot be read. */
export async function beginsLikeTranscript(path: string): Promise<boolean> {
  const start = await text(Readable.from((await openBytes(path)).read(0, START_BYTES)));
  const records = asObjects([parseLeniently(start) as unknown].flat());
  return records.some((record) => FORMATS.some((format) => format.recognises(record)));
}
