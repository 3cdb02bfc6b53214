import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decompress } from "../../src/io/decompress";
import { open } from "../support/transcripts";

const LOG = readFileSync(join(import.meta.dirname, "../runs/fixtures/synthetic-codex.jsonl.zst"));

test("a compressed log opens under any name, and its payloads can be read", async () => {
  const { turns, blocks, payload } = await open(LOG);
  expect(turns.map((turn) => turn.reportedInputTokens)).toEqual([12_000, 24_000, 36_000]);
  expect(await payload("main", blocks.findLast(({ result }) => result).id)).toHaveLength(50_000);
});

test("a cut-off file is refused with the cause", async () => {
  await expect(open(LOG.subarray(0, -100))).rejects.toThrow(/Cannot read .*its zstd data is damaged/);
});

const unpack = (hex) => Buffer.concat([...decompress(Buffer.from(hex, "hex"), "zstd", { limit: 2 ** 20 })]);
/** A frame with a 128 kB window, then blocks that each repeat one byte 128 kB times. */
const frame = (blocks) => `28b52ffd0038${"02001020".repeat(blocks - 1)}03001020`;

test("decompression stops at the limit", () => {
  expect(unpack(frame(8))).toHaveLength(2 ** 20);
  expect(() => unpack(frame(9))).toThrow("more than the limit of 1 MB");
});

test("frames are joined, whatever their headers, and one that is to be skipped is skipped", () => {
  const oneSegment = "28b52ffd20021100006162";
  const withChecksum = "28b52ffd04381100006364aabbccdd";
  const skippable = "502a4d1803000000ffffff";
  expect(unpack(oneSegment + skippable + withChecksum + oneSegment).toString()).toBe("abcdab");
});

test("a window of 1 GB is refused in a later frame too", () => {
  expect(() => unpack(`${frame(4)}28b52ffd00a00b000020`)).toThrow("zstd window is too large");
});
