import { createReadStream, type Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../model/input-error";
import { decompressGzip, isGzip } from "./gzip";
import { decompressZstd, isZstd, MAX_DECOMPRESSED_BYTES } from "./zstd";

const CHUNK_BYTES = 256 * 1024;
const MAX_FILE_BYTES = 8 * 2 ** 30;
/** More than this is unpacked twice: to measure it, and then to keep it. So a bomb is refused in little memory. */
const UNMEASURED_BYTES = 32 * 2 ** 20;

/** A file's text as UTF-8, which is what record offsets count in. */
export interface Bytes {
  size: number;
  read(start?: number, end?: number): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export async function openBytes(path: string): Promise<Bytes> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error(whyNoFile(stats));
    refuseAbove(MAX_FILE_BYTES, stats);
    const read = (start = 0, end = Infinity): AsyncIterable<Uint8Array> =>
      createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_BYTES });
    const first = await buffer(read(0, 4));
    const decompress = isZstd(first) ? decompressZstd : isGzip(first) ? decompressGzip : undefined;
    if (!decompress && !isUtf16(first)) return { size: stats.size, read };
    if (!decompress) refuseAbove(MAX_DECOMPRESSED_BYTES, stats);
    const whole = await gather(() => (decompress ? decompress(read(0, stats.size)) : read(0, stats.size)));
    return inMemory(isUtf16(whole) ? Buffer.from(legacyHookDecode(whole)) : whole);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot read ${path}: ${code === "ENOENT" ? "there is no such file" : message}.`);
  }
}

function refuseAbove(limit: number, { size }: Stats): void {
  if (size > limit) throw new Error(`it is larger than the limit of ${limit / 2 ** 20} MB`);
}

async function gather(read: () => AsyncIterable<Uint8Array>): Promise<Buffer> {
  const blocks: Uint8Array[] = [];
  let size = 0;
  for await (const block of read()) if ((size += block.length) <= UNMEASURED_BYTES) blocks.push(block);
  if (size <= UNMEASURED_BYTES) return Buffer.concat(blocks);
  const whole = Buffer.alloc(size);
  let filled = 0;
  for await (const block of read()) {
    whole.set(block, filled);
    filled += block.length;
  }
  return whole;
}

function whyNoFile(stats: Stats): string {
  if (stats.isDirectory()) return "it is a folder";
  return stats.isFIFO()
    ? "it is a pipe, not a regular file. Send it to standard input, and name the file -"
    : "it is not a regular file";
}

/** Windows PowerShell writes redirected output so. */
function isUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes.subarray(0, 2)) !== null;
}

function inMemory(bytes: Buffer): Bytes {
  return {
    size: bytes.length,
    *read(start = 0, end = bytes.length) {
      for (let at = start; at < end; at += CHUNK_BYTES)
        yield bytes.subarray(at, Math.min(end, at + CHUNK_BYTES));
    },
  };
}
