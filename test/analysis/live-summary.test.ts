import { expect, test } from "vitest";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { LiveSummarizer } from "../../src/analysis/live-summary";
import { cachedRun, fiveTurns, longRun, pageData, ThreadSketch } from "../webview/synthetic";

const summarize = (summarizer, sketches, budgets = {}) =>
  summarizer.summarize(pageData(...sketches).document.transcript, { ...DEFAULT_BUDGETS, ...budgets });

/** Turn 1 has 1,000 tokens, and each later turn adds a call of 20 and its result. */
function reads(sizes, id = "main") {
  const sketch = new ThreadSketch(id, sizes.length + 1);
  sizes.forEach((tokens, position) => sketch.call(position + 1, "read", tokens, "{}"));
  return sketch;
}

test("gives the turns, their marks and the results, newest first", () => {
  const summary = summarize(new LiveSummarizer(), [fiveTurns()]);
  expect(summary.turns.map(({ total, mark }) => [total, mark?.tokens])).toEqual([
    [1100, undefined],
    [6120, 5000],
    [6640, undefined],
    [9660, 3000],
    [1300, undefined],
  ]);
  expect(
    summary.feed.map(({ tool, turn, blockId, overBudget }) => [tool, turn, blockId, overBudget]),
  ).toEqual([
    ["write", 5, 9, true],
    ["read", 3, 6, true],
    ["search", 2, 4, false],
    ["read", 1, 2, true],
  ]);
  expect(summary).toMatchObject({
    contextBudget: 120_000,
    estimatedParts: ["summary", "unlogged"],
    forecast: { kind: "tooEarly" },
    resultCount: 4,
    overBudgetCount: 3,
    alerts: [],
  });
});

test("is no larger for a long run than for a short one", () => {
  const { turns, feed, resultCount } = summarize(new LiveSummarizer(), [longRun(1000)]);
  expect([turns.length, turns[0].index, feed.length, feed[0].turn, resultCount]).toEqual([
    60, 941, 30, 999, 2000,
  ]);
});

test("the last turns of a long run hold what came before them, and can pass the budget", () => {
  const summarizer = new LiveSummarizer();
  const small = (count) => [reads(Array(count).fill(80))];
  // Turn n has 900 + 100n tokens.
  const { turns } = summarize(summarizer, small(99), { context: 11_000 });
  expect([turns[0].index, turns[0].total, turns[59].total]).toEqual([41, 5000, 10_900]);
  expect(turns[59].composition).toMatchObject({ toolResults: 7920, toolCalls: 1980, unlogged: 1000 });
  expect(summarize(summarizer, small(105), { context: 11_000 }).alerts[0]).toMatchObject({ tokens: 11_100 });
  expect(summarize(summarizer, small(300), { context: 2000 }).alerts).toEqual([]);
});

test("has nothing to show before the first turn", () => {
  const summary = summarize(new LiveSummarizer(), [new ThreadSketch("main", 0)]);
  expect(summary).toMatchObject({ turns: [], feed: [], contextBudget: null, alerts: [] });
});

test("lists the results of all threads in the order they were seen to come", () => {
  const summarizer = new LiveSummarizer();
  summarize(summarizer, [reads([10])]);
  summarize(summarizer, [reads([10]), reads([20], "helper")]);
  summarize(summarizer, [reads([10, 30]), reads([20], "helper")]);
  const { feed, alerts } = summarize(summarizer, [reads([10, 30]), reads([20, 4000], "helper")]);
  expect(feed.map(({ tokens, inMainThread }) => [tokens, inMainThread])).toEqual([
    [4000, false],
    [30, true],
    [20, false],
    [10, true],
  ]);
  expect(alerts[0]).toMatchObject({ kind: "result", result: { threadId: "helper", blockId: 3 } });
});

test("alerts for a new result over budget, and never for one that was there", () => {
  const summarizer = new LiveSummarizer();
  expect(summarize(summarizer, [reads([5000, 900])]).alerts).toEqual([]);
  expect(summarize(summarizer, [reads([5000, 900, 100])], { toolResult: 500 }).alerts).toEqual([]);
  expect(summarize(summarizer, [reads([5000, 900, 100, 2001, 9000])]).alerts[0]).toMatchObject({
    result: { tokens: 2001, budget: 2000 },
  });
});

test("alerts when the context passes its budget, and not when it was past already", () => {
  const [below, past] = [new LiveSummarizer(), new LiveSummarizer()];
  const budgets = { context: 3000 };
  summarize(below, [reads([980])], budgets);
  expect(summarize(below, [reads([980, 980])], budgets).alerts).toEqual([]);
  expect(summarize(below, [reads([980, 980, 80])], budgets).alerts[0]).toEqual({
    kind: "context",
    tokens: 3100,
    estimated: false,
    budget: 3000,
  });
  summarize(past, [reads([980, 980, 80])], budgets);
  expect(summarize(past, [reads([980, 980, 80, 80])], budgets).alerts).toEqual([]);
});

test("a result over budget does not hide that the context passed its own", () => {
  const summarizer = new LiveSummarizer();
  summarize(summarizer, [reads([10])], { context: 3000 });
  expect(summarize(summarizer, [reads([10, 4000])], { context: 3000 }).alerts).toMatchObject([
    { kind: "result", result: { tokens: 4000 } },
    { kind: "context", tokens: 5050 },
  ]);
});

test("what happened after a given time is new even in the first reading", () => {
  const { transcript } = pageData(reads([5000, 3000, 10])).document;
  for (const turn of transcript.threads[0].turns) turn.time = 1000 * turn.index;
  const alertsSince = (since) => new LiveSummarizer().summarize(transcript, DEFAULT_BUDGETS, since).alerts;
  expect(alertsSince(1500)).toMatchObject([{ result: { tokens: 3000 } }]);
  expect(alertsSince(2500)).toEqual([]);
});

test("takes all as new in a file that was empty at first, and nothing in one that got shorter", () => {
  const summarizer = new LiveSummarizer();
  summarizer.startEmpty();
  expect(summarize(summarizer, [reads([3000, 10])]).alerts[0]).toMatchObject({ result: { tokens: 3000 } });
  expect(summarize(summarizer, [reads([7000])])).toMatchObject({ alerts: [], feed: [{ tokens: 7000 }] });
});

test("prices the whole run, the last turn and each result", () => {
  // The helper's one prompt: 1,000 tokens at $10 a million and 50 at $100.
  const helper = new ThreadSketch("helper", 1).billed();
  const { cost, costGrounds, turns, feed } = summarize(new LiveSummarizer(), [cachedRun(), helper]);
  expect(cost).toEqual({ dollars: expect.closeTo(1.439 + 0.015, 9), isEstimate: false, unpricedTurns: 0 });
  expect(costGrounds).toEqual({ priceSources: ["list"], unpricedModels: [], turnsWithoutUsage: 0 });
  expect(turns.at(-1).cost).toBeCloseTo(0.6, 9);
  // search is written twice. read is written, read, and written again.
  expect(feed.map((result) => [result.cost, result.costIsPartial])).toEqual([
    [expect.closeTo((4980 * (20 + 20)) / 1e6, 9), false],
    [expect.closeTo((9980 * (20 + 1 + 20)) / 1e6, 9), false],
  ]);
});

test("a result's cost takes in its stub, and says when a prompt is left out", () => {
  const sketch = new ThreadSketch("main", 4, (index) => (index === 4 ? { reportedInputTokens: null } : {}));
  const originId = sketch.call(1, "read", 5000, "{}", { lastTurn: 2 });
  sketch.add({ kind: "toolResults", label: "read", tokens: 100, firstTurn: 3, originId });
  const { feed, cost } = summarize(new LiveSummarizer(), [sketch.billed()]);
  expect(feed[0]).toMatchObject({ cost: expect.closeTo(0.05 + 0.001, 9), costIsPartial: true });
  expect(cost.unpricedTurns).toBe(1);
});

test("an unknown price is no cost, until the user gives one along with a window", () => {
  const unknown = summarize(new LiveSummarizer(), [cachedRun(null)]);
  expect([unknown.cost.dollars, unknown.feed[0].cost]).toEqual([null, null]);
  expect(unknown.costGrounds.unpricedModels).toEqual(["synthetic-model"]);

  const models = { "synthetic-*": { window: 1_000_000, prices: { input: 1, output: 5 } } };
  const given = summarize(new LiveSummarizer(), [cachedRun(null)], { models });
  // 80,000 tokens in and 4,000 out.
  expect(given.cost.dollars).toBeCloseTo(0.08 + 0.02, 9);
  expect(given.feed[0].cost).toBeCloseTo((2 * 4980) / 1e6, 9);
  expect(given).toMatchObject({ contextBudget: 600_000, costGrounds: { priceSources: ["user"] } });
  expect(given.turns.at(-1)).toMatchObject({ window: 1_000_000, windowSource: "user" });
});
