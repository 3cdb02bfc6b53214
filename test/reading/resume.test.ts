// A reading that is updated as its file grows, against one that meets the same bytes at once.
import { deepStrictEqual } from "node:assert";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/model/input-error";
import { Reading } from "../../src/reading/reading";
import { loadTranscript } from "../../src/reading/transcript";
import { corpusSeeds, SYNTHETIC } from "../fuzz/seeds";
import { call, jsonl, prose, result, scratchFolder, Session, text } from "../support/transcripts";

const transcriptOf = (loading) =>
  loading.then(
    ({ transcript }) => transcript,
    (error) => (error instanceof InputError ? undefined : Promise.reject(error)),
  );

function growing() {
  const path = join(scratchFolder(), "run.jsonl");
  writeFileSync(path, "");
  const reading = new Reading(path);
  const append = async (more) => {
    appendFileSync(path, more);
    await reading.catchUp({ findSideFiles: true });
    return transcriptOf(reading.snapshot());
  };
  return { path, append };
}

async function expectSameInParts(parts) {
  const { path, append } = growing();
  let [last, lastCopy] = [];
  for (const part of parts) {
    const now = await append(part);
    if (!now) continue;
    // Many times faster than `toEqual`.
    deepStrictEqual(now.threads, (await transcriptOf(loadTranscript(path))).threads);
    deepStrictEqual(last, lastCopy, "What was handed out has changed.");
    for (const thread of now.threads) {
      const before = last?.threads.find(({ id }) => id === thread.id);
      const isCopy = (key) => (item, at) =>
        item !== before?.[key][at] && isDeepStrictEqual(item, before?.[key][at]);
      expect([...thread.turns.filter(isCopy("turns")), ...thread.blocks.filter(isCopy("blocks"))]).toEqual(
        [],
      );
    }
    [last, lastCopy] = [now, structuredClone(now)];
  }
}

const linesOf = (records) => records.map((record) => jsonl([record]));

function cutAt(content, fractions) {
  const bytes = Buffer.from(content);
  const ends = [
    ...fractions.map((share) => Math.floor((share / 1000) * bytes.length)).sort((a, b) => a - b),
    bytes.length,
  ];
  return ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
}

test.for(Object.entries(SYNTHETIC))("%s is sized alike after each record", ([, records]) =>
  expectSameInParts(linesOf(records)),
);

test.for(Object.entries(corpusSeeds(Number(process.env.CORPUS_BYTES ?? 60_000))))(
  "%s is sized alike in any parts",
  { timeout: 60_000 },
  ([, records]) =>
    expectSameInParts(cutAt(jsonl(records), fc.sample(fc.nat(1000), { seed: 15, numRuns: 6 }))),
);

const step = fc.record({
  event: fc.constantFrom("none", "none", "none", "prompt", "compaction", "rewind", "clearing"),
  model: fc.constantFrom(...Array(4).fill("claude-sonnet-4-5"), "claude-opus-4-7", "gpt-5"),
  resultTokens: fc.constantFrom(5, 700, 3000),
  // None reported, a prompt that shrinks unseen, one that fits, and one past the listed window.
  growth: fc.constantFrom(null, -2000, 100, 800, 800, 3100, 250_000),
});

function sessionOf(steps) {
  const log = new Session().user("Go");
  let input = 9000;
  for (const [at, { event, model, resultTokens, growth }] of steps.entries()) {
    input = Math.max(500, input + growth);
    const thinking = { type: "thinking", thinking: prose(30) };
    log.reply([thinking, text("On it"), call(`c${at}`)], {
      input: growth === null ? 0 : input,
      message: { model },
    });
    log.user([result(`c${at}`, prose(resultTokens))]);
    if (event === "prompt") log.user("And then");
    if (event === "compaction") log.add({ type: "system", subtype: "compact_boundary" });
    if (event === "rewind") log.user("Again", { parentUuid: log.records[at * 2].uuid });
    if (event === "clearing") {
      const microcompactMetadata = { compactedToolIds: [`c${at >> 1}`] };
      log.add({ type: "system", subtype: "microcompact_boundary", microcompactMetadata });
    }
  }
  return log.records;
}

test("any run is sized alike in any parts", { timeout: 60_000 }, () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 4, maxLength: 14 }),
      fc.array(fc.nat(1000), { minLength: 4, maxLength: 12 }),
      (steps, cuts) => expectSameInParts(cutAt(jsonl(sessionOf(steps)), cuts)),
    ),
    { seed: 15, numRuns: 40 },
  ),
);

test("an append renews only the window, and leaves another thread as it is", async () => {
  const turn = (log, input) => log.reply([text("Done")], { input }).user("More");
  const main = turn(new Session().user("Go"), 1000).add({ type: "system", subtype: "compact_boundary" });
  const subagent = turn(new Session({ isSidechain: true, agentId: "a" }).user("Task"), 700);
  const { append } = growing();
  const before = await append(jsonl([...turn(main.user("Summary"), 500).records, ...subagent.records]));
  const known = main.records.length;
  const after = await append(jsonl(turn(main, 600).records.slice(known)));

  const isRenewed = (key) => after.threads[0][key].map((item, at) => item !== before.threads[0][key][at]);
  expect(isRenewed("turns")).toEqual([false, false, true]);
  expect(isRenewed("blocks")).toEqual([false, false, false, true, true, true, true, true]);
  expect(after.threads[1]).toBe(before.threads[1]);
});
