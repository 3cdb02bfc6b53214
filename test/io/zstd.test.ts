import { buffer } from "node:stream/consumers";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { decompressZstd } from "../../src/io/zstd";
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

test("decompression stops at the limit", async () => {
  // A frame with a 128 kB window, then blocks that each repeat one byte 128 kB times.
  const frame = (blocks) =>
    Readable.from([Buffer.from(`28b52ffd0038${"02001020".repeat(blocks - 1)}03001020`, "hex")]);
  expect(await buffer(decompressZstd(frame(8), 2 ** 20))).toHaveLength(2 ** 20);
  await expect(buffer(decompressZstd(frame(9), 2 ** 20))).rejects.toThrow("more than the limit of 1 MB");
});
