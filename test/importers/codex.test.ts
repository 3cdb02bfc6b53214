import { expect, test } from "vitest";
import { calls, compacted, count, developer, event, meta, model, output, says, user } from "../support/codex";
import { open, prose } from "../support/transcripts";

const inputs = ({ turns }) => turns.map((turn) => turn.reportedInputTokens);
const askedAt = ({ toolResults }) => toolResults.map(({ id, turn }) => `${id}@${turn}`);
const lives = ({ blocks }, kind) =>
  blocks.filter((block) => block.kind === kind).map((b) => [b.preview, b.firstTurn, b.lastTurn]);
const [first, second, third] = [count(1000, 1010), count(1100, 2120), count(1200, 3330)];
const [a, b, c] = ["a", "b", "c"].map(calls);
const [outA, outB, outC] = ["a", "b", "c"].map((id) => output(id));

test.each([
  ["before the items", [first, a, outA, second, b, outB, c, outC, third, says("Done")]],
  ["before the outputs", [a, first, outA, b, c, second, outB, outC, says("Done"), third]],
  ["after the outputs", [a, outA, first, b, c, outB, outC, second, says("Done"), third]],
  ["after alternating calls and outputs", [a, outA, first, b, outB, c, outC, second, says("Done"), third]],
  [
    "twice",
    [
      event("token_count", { info: null }),
      a,
      first,
      outA,
      first,
      b,
      c,
      second,
      outB,
      outC,
      second,
      says("Done"),
      third,
    ],
  ],
])("a count written %s belongs to its own response", async (_order, records) => {
  const run = await open([meta(), user("Go"), ...records]);
  expect([run.format, run.warnings]).toEqual(["codex", []]);
  expect(inputs(run)).toEqual([1000, 1100, 1200]);
  expect(askedAt(run)).toEqual(["a@1", "b@2", "c@2"]);
});

test("a log resumed by a later version changes its order", async () => {
  const run = await open([
    meta(),
    user("Go"),
    first,
    says("Yes"),
    user("More"),
    a,
    outA,
    second,
    b,
    outB,
    third,
  ]);
  expect([inputs(run), askedAt(run)]).toEqual([
    [1000, 1100, 1200],
    ["a@2", "b@3"],
  ]);
});

test("a response that was interrupted, or has no count, is a turn with no reported size", async () => {
  const interrupted = await open([meta(), user("Go"), a, outA, user("Stop"), says("Stopped"), first]);
  expect(inputs(interrupted)).toEqual([null, 1000]);
  const uncounted = await open([meta(), user("Go"), a, outA, b, outB, says("Done")]);
  expect([inputs(uncounted), askedAt(uncounted)]).toEqual([
    [null, null, null],
    ["a@1", "b@2"],
  ]);
});

test("the model, the window, the cache and the instructions come from the log", async () => {
  const run = await open([
    meta({
      base_instructions: { text: "Be brief" },
      dynamic_tools: [{ name: "now" }, { name: "later", deferLoading: true }],
    }),
    developer("Permissions"),
    user("<environment_context>here</environment_context>"),
    model("gpt-5"),
    user("Go"),
    says("Done"),
    count(1000, 1010, 121_600),
  ]);
  expect(run.turns).toMatchObject([
    { model: "gpt-5", total: 1000, window: 121_600, cacheReadTokens: 500, outputTokens: 10 },
  ]);
  expect(run.blocks.map(({ kind }) => kind)).toEqual([
    "tools",
    "system",
    "injected",
    "injected",
    "user",
    "assistant",
  ]);
});

test.each([
  [
    "its new history",
    { message: "", replacement_history: [user("Go").payload, { type: "compaction" }] },
    [
      ["Go", 1, 2],
      ["Go", 3, 3],
    ],
  ],
  ["a summary and the user's messages", { message: "So far" }, [["Go", 1, 3]]],
])("a compaction leaves %s", async (_what, payload, prompts) => {
  const run = await open([
    meta(),
    user("Go"),
    a,
    outA,
    first,
    says("Yes"),
    second,
    compacted(payload),
    count(0, 2200),
    says("Done"),
    count(900, 3110),
  ]);
  expect(inputs(run)).toEqual([1000, 1100, 900]);
  expect(run.turns[2].events).toEqual(["compaction"]);
  expect(lives(run, "toolResults")).toEqual([["ok", 2, 2]]);
  expect(lives(run, "user")).toEqual(prompts);
  expect(lives(run, "summary")).toMatchObject([[payload.message, 3, 3]]);
});

test("a rollback takes the last prompt out of the window", async () => {
  const back = event("thread_rolled_back", { num_turns: 1 });
  const run = await open([
    meta(),
    user("One"),
    says("1"),
    first,
    user("Two"),
    says("2"),
    second,
    back,
    user("Three"),
    says("3"),
    third,
  ]);
  expect(lives(run, "user")).toEqual([
    ["One", 1, 3],
    ["Two", 2, 2],
    ["Three", 3, 3],
  ]);
  expect(run.turns[2].events).toEqual(["rewind"]);
});

const idAt = (millisecond) => `019d0000-000${millisecond}-7000-8000-000000000000`;
const later = (record) => ({ ...record, timestamp: "2026-01-01T00:00:05.000Z" });
const task = (id) => event("task_started", { turn_id: id });

test.each([
  ["task ids", [task(idAt(2))], [task(idAt(6)), user("Look"), b, second, outB, says("Done"), third]],
  ["timestamps", [], [user("Look"), ...[b, second, outB, says("Done"), third].map(later)]],
])("a fork's replay, told by %s, is context and not turns", async (_by, opening, own) => {
  const system = { base_instructions: { text: "Be brief" } };
  const run = await open([
    meta({ id: idAt(5), forked_from_id: idAt(1), ...system }),
    meta({ id: idAt(1), ...system }),
    ...opening,
    ...[user("Go"), a, first, output("a", prose(200)), first],
    ...own,
  ]);
  expect([inputs(run), askedAt(run)]).toEqual([
    [1100, 1200],
    ["a@0", "b@1"],
  ]);
  expect(run.toolResults[0].carriedTokens).toBe(2 * run.toolResults[0].tokens);
  expect(lives(run, "system")).toEqual([["Be brief", 1, 2]]);
});
