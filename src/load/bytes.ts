import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../model/input-error";
import { decompressWhole, isZstd } from "./zstd";

const CHUNK_BYTES = 1024 * 1024;

/** A file's text as UTF-8, which is what record offsets count in. */
export interface Bytes {
  size: number;
  read(start?: number, end?: number): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export async function openBytes(path: string): Promise<Bytes> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
    const read = (start = 0, end = Infinity): AsyncIterable<Uint8Array> =>
      createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_BYTES });
    const first = await buffer(read(0, 4));
    // Windows PowerShell writes redirected output as UTF-16.
    if (!isZstd(first) && !getBOMEncoding(first.subarray(0, 2))) return { size: stats.size, read };
    const decoded = isZstd(first)
      ? await decompressWhole(read())
      : Buffer.from(legacyHookDecode(await readFile(path)));
    return { size: decoded.length, read: (start, end) => [decoded.subarray(start, end)] };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot read ${path}: ${code === "ENOENT" ? "there is no such file" : message}.`);
  }
}
