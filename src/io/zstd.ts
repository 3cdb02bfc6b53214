import { Decompress } from "fzstd";

export const MAX_DECOMPRESSED_BYTES = 512 * 1024 * 1024;
/** Four bytes can stand for 128 kB, so the limit is checked after each small step. */
const STEP_BYTES = 1024;
/** The zstd command's own limit. */
const MAX_WINDOW_BYTES = 128 * 2 ** 20;
/** The decoder shifts its whole window after each block, however small that is. */
const MAX_SHIFTED_BYTES = 2 ** 37;
const MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);

export function tooLarge(limit: number): RangeError {
  return new RangeError(`it decompresses to more than the limit of ${limit / 2 ** 20} MB`);
}

export function isZstd(start: Uint8Array): boolean {
  return MAGIC.equals(start.subarray(0, MAGIC.length));
}

const [FLAGS_AT, WINDOW_AT, HAS_NO_WINDOW] = [4, 5, 0x20];

/**
 * For a reader of only the first `bytes`, a power of two: nothing in them refers further back than that.
 * Setting up the usual 2 MB window takes as long as decompressing the first block.
 */
export function narrowWindow(header: Buffer, bytes: number): void {
  if (header.length <= WINDOW_AT || header.readUInt8(FLAGS_AT) & HAS_NO_WINDOW) return;
  header.writeUInt8(Math.min(header.readUInt8(WINDOW_AT), (Math.log2(bytes) - 10) << 3), WINDOW_AT);
}

/** Decompresses no further than the caller reads. */
export async function* decompressZstd(
  chunks: AsyncIterable<Uint8Array>,
  limit = MAX_DECOMPRESSED_BYTES,
): AsyncGenerator<Uint8Array> {
  const blocks: Uint8Array[] = [];
  let size = 0;
  let shifted = 0;
  let refusal: Error | undefined;
  const stream: Decompress = new Decompress((block) => {
    // Each frame has its own window, and the decoder has no public way to ask for it.
    const window = (stream as unknown as { s?: { w?: Uint8Array } }).s?.w?.length ?? 0;
    if ((size += block.length) > limit) refusal = tooLarge(limit);
    if (window > MAX_WINDOW_BYTES || (shifted += window) > MAX_SHIFTED_BYTES)
      refusal = new RangeError("its zstd window is too large for it to be read in time. Decompress it first");
    if (refusal) throw refusal;
    blocks.push(block);
  });
  const push = (bytes: Uint8Array, isLast: boolean): Uint8Array[] => {
    try {
      stream.push(bytes, isLast);
    } catch (error) {
      throw refusal ?? new Error(`its zstd data is damaged (${(error as Error).message})`);
    }
    return blocks.splice(0);
  };
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += STEP_BYTES)
      yield* push(chunk.subarray(start, start + STEP_BYTES), false);
  }
  yield* push(new Uint8Array(), true);
}
