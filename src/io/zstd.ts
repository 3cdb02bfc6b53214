import { Decompress } from "fzstd";

export const ZSTD_MAGIC = 0xfd2fb528;
/** The zstd command's own limit. */
const MAX_WINDOW_BYTES = 128 * 2 ** 20;
/** The decoder shifts its whole window after each block, however small that is. */
const MAX_SHIFTED_BYTES = 2 ** 37;

/** A block at a time, since four bytes can stand for 128 kB. It goes no further than the caller reads. */
export function* decompressZstd(bytes: Buffer, isPart: boolean): Generator<Uint8Array> {
  const blocks: Uint8Array[] = [];
  const decoder = new Decompress((block) => blocks.push(block));
  let [start, shifted] = [0, 0];
  for (const { end, window } of blocksOf(bytes)) {
    if (window > MAX_WINDOW_BYTES || (shifted += window) > MAX_SHIFTED_BYTES)
      throw new RangeError("its zstd window is too large for it to be read in time. Decompress it first");
    decoder.push(bytes.subarray(start, end));
    start = end;
    yield* blocks.splice(0);
  }
  // The decoder waits for a few more bytes before it begins a tiny frame.
  if (!isPart || start === bytes.length) decoder.push(bytes.subarray(start), true);
  yield* blocks;
}

/** Where each whole block ends, and its frame's window, which the decoder does not tell. See RFC 8878, 3.1. */
function* blocksOf(bytes: Buffer): Generator<{ end: number; window: number }> {
  const read = (at: number, length: number): number =>
    bytes.subarray(at, at + length).reduceRight((value, byte) => value * 256 + byte, 0);
  for (let end = 0; end < bytes.length;) {
    const [magic, flags, descriptor] = [read(end, 4), read(end + 4, 1), read(end + 5, 1)];
    if (magic >>> 4 === 0x184d2a5) {
      end += 8 + read(end + 4, 4);
      continue;
    }
    if (magic !== ZSTD_MAGIC && end + 4 <= bytes.length) throw new Error("a frame has no header");
    const [isOneSegment, checksumBytes] = [(flags >> 5) & 1, flags & 4];
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : isOneSegment;
    end += 6 - isOneSegment + ((1 << (flags & 3)) >> 1) + sizeBytes;
    const window = isOneSegment
      ? read(end - sizeBytes, sizeBytes)
      : 2 ** (7 + (descriptor >> 3)) * (8 + (descriptor & 7));
    for (let isLast = 0; !isLast;) {
      const header = read(end, 3);
      const isOneRepeatedByte = ((header >> 1) & 3) === 1;
      isLast = header & 1;
      end += 3 + (isOneRepeatedByte ? 1 : header >> 3) + isLast * checksumBytes;
      if (end > bytes.length) return;
      yield { end, window };
    }
  }
}
