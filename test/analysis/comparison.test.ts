import { expect, test } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { changeText, compareRuns } from "../../src/analysis/comparison";
import { profileThread } from "../../src/analysis/profile";
import { reads, threadOf } from "../support/threads";

const compare = (...threads) => compareRuns(...threads.map((it) => [profileThread(it, mergeBudgets())]));
const values = ({ before, after, difference }) => [before.value, after.value, difference.value];

test("gives both curves, the totals, and each tool's change", () => {
  const comparison = compare(
    threadOf(reads(5000, { tool: "grep", tokens: 300 })),
    threadOf(reads(1000, { tool: "page", tokens: 400 })),
  );
  expect(comparison.before.curve.map(({ tokens }) => tokens)).toEqual([1100, 6200, 6600]);
  expect(comparison.after.curve.map(({ tokens }) => tokens)).toEqual([1100, 2200, 2700]);
  expect(values(comparison.peak)).toEqual([6600, 2700, -3900]);
  expect(values(comparison.sentTokens)).toEqual([13_900, 6000, -7900]);
  expect(values(comparison.overBudget)).toEqual([1, 0, -1]);
  expect(comparison.cost.difference.value).toBeCloseTo((-7900 * 3) / 1e6, 9);
  expect(comparison.tools.map((it) => [it.tool, it.onlyIn, ...values(it.carriedTokens)])).toEqual([
    ["read", null, 10_000, 2000, -8000],
    ["page", "after", 0, 400, 400],
    ["grep", "before", 300, 0, -300],
  ]);
  expect(changeText(comparison.tools[0].largest)).toBe("−80%");
  expect(comparison.notes).toEqual([]);
});

test("an estimate in either run makes the change one, and an unknown cost has no change", () => {
  const after = threadOf(reads(1000));
  for (const turn of after.turns) Object.assign(turn, { reportedInputTokens: null, charges: [] });
  for (const block of after.blocks) block.basis = "estimated";
  const { peak, cost, tools, notes } = compare(threadOf(reads(2000)), after);
  expect([peak.before.estimated, peak.after.estimated, peak.difference.estimated]).toEqual([
    false,
    true,
    true,
  ]);
  expect(changeText(tools[0].tokens)).toBe("~−50%");
  expect([cost.difference.value, changeText(cost), changeText(tools[0].cost)]).toEqual([
    null,
    "unknown",
    "unknown",
  ]);
  expect(notes).toEqual([expect.stringContaining("Only one run has the provider's counts")]);
});

test("says when turns or models differ", () => {
  const { notes } = compare(threadOf(reads(100)), threadOf(reads(100, 100), { model: "other" }));
  expect(notes).toEqual([
    expect.stringContaining("2 turns before, 3 turns after"),
    expect.stringContaining("claude-synthetic before, other after"),
  ]);
});
