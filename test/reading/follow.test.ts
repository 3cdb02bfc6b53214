import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { followTranscript } from "../../src/reading/follow";
import { loadTranscript } from "../../src/reading/transcript";
import { call, jsonl, prose, result, scratchFolder, Session, text } from "../support/transcripts";

function session(turns, task = "Go", common = {}) {
  const log = new Session(common).user(task);
  for (let turn = 1; turn <= turns; turn++) {
    log
      .reply([call(`c${turn}`)], { input: 1000 * turn })
      .user([result(`c${turn}`, `naïve 日本語 🎉 ${prose(40)}`)]);
  }
  return log;
}

function follow(path) {
  const seen = { updates: [], errors: [], loaded: undefined };
  const follower = followTranscript(path, {
    onUpdate(loaded, reset) {
      seen.loaded = loaded;
      seen.updates.push([loaded.transcript.threads[0].turns.length, reset]);
    },
    onError: ({ message }) => seen.errors.push(message),
  });
  onTestFinished(() => follower.stop());
  return { seen, check: () => follower.check(), stop: () => follower.stop() };
}

async function following(content) {
  const path = join(scratchFolder({ "run.jsonl": content }), "run.jsonl");
  const followed = follow(path);
  await followed.check();
  return { path, ...followed };
}

const user = { role: "user", content: "Go 🎉" };
const said = { role: "assistant", content: "Sí" };
const exchange = (messages, input_tokens) => ({
  request: { messages },
  response: { content: [text("Sí")], usage: { input_tokens, output_tokens: 4 } },
});
const TRANSCRIPTS = [
  jsonl(
    session(3)
      .add({ type: "system", subtype: "compact_boundary" })
      .reply([text("On")], { input: 900 }).records,
  ),
  `\ufeff${jsonl(session(2).records).replace("\n", '\n{"broken\n').replaceAll("\n", "\r\n")}`,
  JSON.stringify(session(2).records, null, 2),
  JSON.stringify({ messages: [user, said, user] }, null, 2),
  jsonl([exchange([user], 10), exchange([user, said, user], 20)]),
];

test("a file that is written in any pieces ends as the finished file opens", async () => {
  const folder = scratchFolder();
  let files = 0;
  const endsAlike = async (content, cuts) => {
    const path = join(folder, `${files++}.jsonl`);
    const bytes = Buffer.from(content);
    const { seen, check, stop } = follow(path);
    let written = 0;
    for (const end of [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length]) {
      appendFileSync(path, bytes.subarray(written, end));
      written = end;
      await check();
    }
    stop();
    expect(seen.loaded.transcript).toEqual((await loadTranscript(path)).transcript);
    expect(seen.updates.filter(([, reset]) => reset)).toEqual([]);
  };
  const cuts = fc.array(fc.nat(), { maxLength: 25, size: "max" });
  await fc.assert(fc.asyncProperty(fc.constantFrom(...TRANSCRIPTS), cuts, endsAlike), {
    seed: 5,
    numRuns: 60,
  });
});

test("an append is noticed unasked, and its payload can be read", async () => {
  const { path, seen } = await following(jsonl(session(1).records));
  appendFileSync(path, jsonl(session(2).records.slice(3)));
  await expect.poll(() => seen.updates.at(-1), { timeout: 10_000 }).toEqual([2, false]);
  expect(await seen.loaded.payload("main", 4)).toContain("日本語");
});

test("only what was appended is read", async () => {
  const before = jsonl(session(40).records);
  const { path, seen, check } = await following(before);
  // Damage in the middle would be a warning if it were read again.
  const middle = before.indexOf("\n", before.length / 2);
  writeFileSync(
    path,
    `${before.slice(0, middle - 1)}!${before.slice(middle)}${jsonl(session(41).records.slice(81))}`,
    { flag: "r+" },
  );
  await check();
  expect([seen.updates.at(-1), seen.loaded.transcript.warnings]).toEqual([[41, false], []]);
});

test.each([
  ["truncated", 1, (path) => writeFileSync(path, jsonl(session(1).records))],
  ["rewritten longer", 3, (path) => writeFileSync(path, jsonl(session(3, "Another").records))],
  [
    "replaced",
    3,
    (path) => {
      writeFileSync(`${path}.new`, jsonl(session(3).records));
      renameSync(`${path}.new`, path);
    },
  ],
])("a file that is %s starts over", async (_name, turns, change) => {
  const { path, seen, check } = await following(jsonl(session(2).records));
  change(path);
  await check();
  expect(seen.updates).toEqual([
    [2, false],
    [turns, true],
  ]);
});

test("a file may be deleted, and its folder may appear later", async () => {
  const path = join(scratchFolder(), "later/run.jsonl");
  const { seen, check } = follow(path);
  for (const turns of [2, 1]) {
    await check();
    mkdirSync(dirname(path));
    writeFileSync(path, jsonl(session(turns).records));
    await check();
    rmSync(dirname(path), { recursive: true });
  }
  expect(seen.updates).toEqual([
    [2, false],
    [1, true],
  ]);
  expect(seen.errors).toEqual(Array(2).fill(expect.stringContaining("no such file")));
});

test("a subagent's file is found when it appears, and followed", async () => {
  const { path, seen, check } = await following(jsonl(session(1).records));
  const side = join(dirname(path), "run/subagents/agent-a.jsonl");
  const { records } = session(2, "Look", { isSidechain: true, agentId: "a" });
  mkdirSync(dirname(side), { recursive: true });
  for (const [turns, part] of [records.slice(0, 3), records.slice(3)].entries()) {
    appendFileSync(side, jsonl(part));
    await check();
    expect(seen.loaded.transcript.threads[1].turns).toHaveLength(turns + 1);
  }
});
