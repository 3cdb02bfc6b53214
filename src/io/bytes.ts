import type { Stats } from "node:fs";
import { open, stat } from "node:fs/promises";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../model/input-error";
import { compressionOf, decompress } from "./decompress";

const CHUNK_BYTES = 256 * 1024;
const MAX_FILE_BYTES = 8 * 2 ** 30;
/** A file that is compressed, or in UTF-16, is held in memory. */
const MAX_DECODED_BYTES = 512 * 2 ** 20;
const HEAD_BYTES = 64 * 1024;

/** A file's text as UTF-8, which is what record offsets count in. */
export interface Bytes {
  size: number;
  /** Each chunk is overwritten by the next. */
  chunks(start?: number, end?: number): AsyncIterable<Buffer> | Iterable<Buffer>;
  slice(start: number, end: number): Promise<Buffer>;
}

export async function openBytes(path: string): Promise<Bytes> {
  try {
    const file = await onDisk(path);
    if (!isEncoded(await file.slice(0, 4))) return file;
    refuseAbove(MAX_DECODED_BYTES, file.size);
    return inMemory(Buffer.concat([...decode(await file.slice(0, file.size), false)]));
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** For a reader that soon stops: the text up to about `reach`. An encoded file is opened whole only for `readsOn`. */
export async function* startOf(path: string, reach: number, readsOn: boolean): AsyncGenerator<Uint8Array> {
  let size = 0;
  try {
    const file = await onDisk(path);
    const head = await file.slice(0, HEAD_BYTES);
    for (const block of decode(head, true)) {
      yield block.subarray(0, reach - size);
      if ((size += block.length) >= reach) return;
    }
    if (file.size <= HEAD_BYTES) return;
    if (!isEncoded(head)) yield* file.chunks(size, reach);
    else if (readsOn) yield* (await openBytes(path)).chunks(size, reach);
  } catch (error) {
    throw unreadable(path, error);
  }
}

function isEncoded(start: Buffer): boolean {
  return compressionOf(start) !== undefined || isUtf16(start);
}

/** Windows PowerShell writes redirected output so. */
function isUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes.subarray(0, 2)) !== null;
}

function* decode(bytes: Buffer, isPart: boolean): Generator<Uint8Array> {
  const compression = compressionOf(bytes);
  const blocks = compression ? decompress(bytes, compression, { limit: MAX_DECODED_BYTES, isPart }) : [bytes];
  let utf16: Uint8Array[] | false | undefined;
  for (const block of blocks) {
    utf16 ??= isUtf16(block) && [];
    if (utf16) utf16.push(block);
    else yield block;
  }
  if (utf16) yield Buffer.from(legacyHookDecode(Buffer.concat(utf16)));
}

async function onDisk(path: string): Promise<Bytes> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error(whyNoFile(stats));
  const { size } = stats;
  refuseAbove(MAX_FILE_BYTES, size);
  async function* chunks(start = 0, end = size): AsyncGenerator<Buffer> {
    const last = Math.min(end, size);
    const chunk = Buffer.allocUnsafe(Math.max(0, Math.min(CHUNK_BYTES, last - start)));
    const file = await open(path);
    try {
      for (let at = start; at < last;) {
        const { bytesRead } = await file.read(chunk, 0, Math.min(CHUNK_BYTES, last - at), at);
        if (bytesRead === 0) return;
        at += bytesRead;
        yield chunk.subarray(0, bytesRead);
      }
    } finally {
      await file.close();
    }
  }
  const slice = async (start: number, end: number): Promise<Buffer> => {
    const parts: Buffer[] = [];
    for await (const chunk of chunks(start, end)) parts.push(Buffer.from(chunk));
    return Buffer.concat(parts);
  };
  return { size, chunks, slice };
}

function inMemory(bytes: Buffer): Bytes {
  return {
    size: bytes.length,
    *chunks(start = 0, end = bytes.length) {
      for (let at = start; at < Math.min(end, bytes.length); at += CHUNK_BYTES)
        yield bytes.subarray(at, Math.min(end, at + CHUNK_BYTES));
    },
    slice: (start, end) => Promise.resolve(bytes.subarray(start, end)),
  };
}

function refuseAbove(limit: number, size: number): void {
  if (size > limit) throw new Error(`it is larger than the limit of ${limit / 2 ** 20} MB`);
}

function whyNoFile(stats: Stats): string {
  if (stats.isDirectory()) return "it is a folder";
  return stats.isFIFO()
    ? "it is a pipe, not a regular file. Send it to standard input, and name the file -"
    : "it is not a regular file";
}

function unreadable(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  return new InputError(`Cannot read ${path}: ${code === "ENOENT" ? "there is no such file" : message}.`);
}
