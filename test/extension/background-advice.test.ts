// Every run is synthetic.
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { findFaults } from "../../src/analysis/findings";
import { groupFindings } from "../../src/analysis/rules/groups";
import { KeptUse } from "../../src/extension/reading/kept-use";
import { problemsOf } from "../../src/extension/reading/problem-rows";
import { Seldom } from "../../src/extension/reading/seldom";
import { loadTranscript } from "../../src/reading/transcript";
import { splitByUse } from "../../webview/detail/used-text";
import { CALLS, syntheticLog } from "../editor/synthetic-log";
import { scratchFolder } from "../support/transcripts";

const load = (calls) =>
  loadTranscript(join(scratchFolder({ "run.jsonl": syntheticLog(calls) }), "run.jsonl"));

test("a run is gone through at first, after much growth or a rewrite, and else once a minute", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const task = vi.fn();
  const timing = new Seldom(task);
  const countAfter = (...extents: number[]) => {
    for (const extent of extents) timing.see({ extent });
    return task.mock.calls.length;
  };
  expect([countAfter(100, 101, 124), countAfter(125, 126), countAfter(10, 11)]).toEqual([1, 2, 3]);
  vi.advanceTimersByTime(600_000);
  expect(countAfter()).toBe(4);
});

test("the evidence of use outlasts an append, and never passes to another result", async () => {
  const kept = new KeptUse();
  await kept.find(await load(CALLS.slice(0, 2)));
  const marked = ({ threads }) => threads[0].blocks.filter(({ use }) => use);
  const { transcript: grown } = await load(CALLS);
  const [report, ...others] = marked(kept.addTo(grown));
  expect([report.label, others]).toEqual(["fetch_report", []]);
  expect(marked(kept.addTo(grown))[0]).toBe(report);
  expect(marked(kept.addTo((await load([CALLS[0], CALLS[3]])).transcript))).toEqual([]);
});

test("in one long line, only the place that was used is marked", () => {
  const text = `{"pad":"${"x ".repeat(300)}","rule":"checkDailyLimit"}`;
  const use = {
    lines: 1,
    usedLines: [[1, 1]],
    lastUsedTurn: 2,
    depths: [text.indexOf("check") / text.length],
  };
  expect(splitByUse({ text, length: text.length }, use).slice(1)).toEqual(["checkDailyLimit", '"}']);
});

test("Problems has one row for a tool, and a step that a large result made is not listed again", async () => {
  const { transcript } = await load([1, 2, 3].map((at) => ({ ...CALLS[3], text: `${at} ${CALLS[3].text}` })));
  expect(problemsOf(transcript, DEFAULT_BUDGETS)).toMatchObject([
    { rule: "over-budget", place: { turn: 1 }, message: expect.stringContaining("And 2 more") },
  ]);
  const rules = (toolResult: number) =>
    groupFindings(findFaults(transcript, { ...DEFAULT_BUDGETS, toolResult })).map(({ first }) => first.rule);
  expect(rules(2000)).not.toContain("big-step");
  expect(rules(20_000)).toContain("big-step");
});
