import { pipeline } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { MAX_DECOMPRESSED_BYTES, tooLarge } from "./zstd";

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** A file that is cut off gives what it holds. */
export async function* decompressGzip(
  chunks: AsyncIterable<Uint8Array>,
  limit = MAX_DECOMPRESSED_BYTES,
): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 256 * 1024 });
  let size = 0;
  try {
    // A failure ends the loop, so the callback has nothing to do.
    for await (const block of pipeline(chunks, gunzip, () => undefined) as AsyncIterable<Buffer>) {
      size += block.length;
      if (size > limit) break;
      yield block;
    }
  } catch (error) {
    throw new Error(`its gzip data is damaged (${(error as Error).message})`, { cause: error });
  }
  if (size > limit) throw tooLarge(limit);
}
