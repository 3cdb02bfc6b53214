import { brotliDecompressSync, constants, inflateRawSync, unzipSync } from "node:zlib";
import { decompressZstd, ZSTD_MAGIC } from "./zstd";

export type Compression = "gzip" | "deflate" | "br" | "zstd";

export interface Decompression {
  limit: number;
  /** The bytes may stop anywhere. Only zstd minds if they do, since it loses its whole last block. */
  isPart?: boolean;
}

export function compressionOf(start: Buffer): Compression | undefined {
  if (start[0] === 0x1f && start[1] === 0x8b) return "gzip";
  return start.length >= 4 && start.readUInt32LE() === ZSTD_MAGIC ? "zstd" : undefined;
}

/** Throws if the bytes are damaged, or hold more than the limit. */
export function* decompress(
  bytes: Buffer,
  compression: Compression,
  { limit, isPart = false }: Decompression,
): Generator<Uint8Array> {
  const tooLarge = new RangeError(`it decompresses to more than the limit of ${limit / 2 ** 20} MB`);
  let size = 0;
  try {
    const blocks =
      compression === "zstd" ? decompressZstd(bytes, isPart) : [inflate(bytes, compression, limit)];
    for (const block of blocks) {
      if ((size += block.length) > limit) throw tooLarge;
      yield block;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_BUFFER_TOO_LARGE") throw tooLarge;
    if (error instanceof RangeError) throw error;
    throw new Error(`its ${compression} data is damaged (${message})`, { cause: error });
  }
}

function inflate(bytes: Buffer, compression: Compression, maxOutputLength: number): Buffer {
  // Flushing rather than finishing reads a stream that was cut short.
  if (compression === "br")
    return brotliDecompressSync(bytes, { maxOutputLength, finishFlush: constants.BROTLI_OPERATION_FLUSH });
  // Some servers leave out the zlib header, whose first byte ends in 8.
  const isRaw = compression === "deflate" && (bytes[0] ?? 0) % 16 !== 8;
  return (isRaw ? inflateRawSync : unzipSync)(bytes, {
    maxOutputLength,
    finishFlush: constants.Z_SYNC_FLUSH,
  });
}
