import { basename } from "node:path";
import type { Budgets } from "../analysis/budgets";
import { runCost, turnCost, turnsAtStatedCost, type RunCost } from "../analysis/cost";
import { partEstimates } from "../analysis/estimates";
import { failedCallsText } from "../analysis/failed-calls";
import { findingsOf } from "../analysis/findings";
import { headline } from "../analysis/headline";
import { profileThread, type ThreadProfile } from "../analysis/profile";
import { byCarriedTokens } from "../analysis/results";
import { USE_NOTE, usesByTool, type ToolUse } from "../analysis/use";
import {
  BREAK_CAUSES,
  dollarFigure,
  dollars,
  duration,
  exactTokens,
  PART_NAMES,
  percent,
  plural,
  runDollars,
  shortTokens,
  unexplainedWords,
  WINDOW_SOURCES,
} from "../analysis/wording";
import { PARTS, type Part, type Transcript } from "../model/transcript";
import { findingLines } from "./findings-section";
import { inert, styled, table, type Column } from "./terminal";
import { textChart } from "./text-chart";

const MAX_ROWS = 10;

/** `overBudget` are the tools with a result over budget, the worst first. */
export function textReport(transcript: Transcript, budgets: Budgets): { text: string; overBudget: string[] } {
  const [main, ...others] = transcript.threads.map((thread) => profileThread(thread, budgets));
  if (!main) return { text: "", overBudget: [] };
  const findings = findingsOf([main, ...others], budgets, transcript);
  const facts = [
    basename(transcript.files[0] ?? ""),
    transcript.format,
    main.turns.findLast(({ model }) => model)?.model ?? "unknown model",
    plural(main.turns.length, "turn"),
  ];
  const sections = [
    [
      styled("dim", inert(facts.join(" · "))),
      styled(
        "bold",
        inert(headline(main, others.length > 0 ? "thread" : "run", transcript.failedCalls).text),
      ),
      ...(transcript.failedCalls ? [styled("yellow", failedCallsText(transcript.failedCalls))] : []),
      keyFigures(main, budgets),
      ...costNotes(main, others).map((note) => styled("dim", inert(note))),
    ],
    textChart(main),
    section("Findings", findingLines(findings, main.thread.id)),
    peakSection(main),
    toolSection(main),
    resultSection(main),
    useSection(main),
    definitionSection(main),
    cacheSection(main),
    unexplainedSection(main),
    threadSection(others),
    section(
      "Warnings",
      transcript.warnings.map(({ line, message }) => `  ${line ? `Line ${line}: ` : ""}${inert(message)}`),
    ),
  ].filter((lines) => lines.length > 0);
  const report = sections.map((lines) => lines.join("\n")).join("\n\n");
  const text = `${report}\n\n${styled("dim", "~ marks an estimate. Carried: a size times the prompts that hold it. Costs are at list prices, unless you set others.")}`;
  const tools = findings.flatMap(({ rule, tool }) => (rule === "over-budget" && tool) || []);
  return { text, overBudget: [...new Set(tools)] };
}

function peakText({ peak }: ThreadProfile): string {
  return peak ? shortTokens(peak.total, peak.reportedInputTokens === null) : "none";
}

function keyFigures(profile: ThreadProfile, budgets: Budgets): string {
  const { window, windowSource } = profile.peak ?? {};
  const ofWindow =
    window && windowSource
      ? `of ${shortTokens(window)} (${WINDOW_SOURCES[windowSource]})`
      : "(window unknown)";
  return [
    `Peak ${peakText(profile)} ${ofWindow}`,
    `Sent ${shortTokens(profile.sentTokens, profile.sentIsEstimate)}`,
    `Cost ${runDollars(profile.cost)}`,
    `${plural(profile.overBudgetCount, "result")} over budget (${exactTokens(budgets.toolResult)} tokens)`,
  ].join("   ");
}

function costNotes({ turns }: ThreadProfile, others: ThreadProfile[]): string[] {
  const runTurns = [turns, ...others.map((other) => other.turns)].flat();
  const unpriced = turns.find((turn) => turnCost(turn) === null && turn.charges.length > 0);
  const stated = turnsAtStatedCost(runTurns).size > 0 ? ", so the cost is the agent's own figure" : "";
  const withoutUsage = turns.filter(({ charges }) => charges.length === 0).length;
  const latencies = turns.flatMap(({ latencyMs }) => latencyMs ?? []).sort((a, b) => a - b);
  const [median, longest] = [latencies[(latencies.length - 1) >> 1], latencies.at(-1)];
  return [
    others.length > 0 && `All threads together cost ${runDollars(runCost(runTurns))}.`,
    unpriced &&
      `No price is known for ${unpriced.model ?? "an unnamed model"}${stated}. Set ${stated ? "a price" : "one"} under "models" in .context-budget.json.`,
    withoutUsage > 0 && `The file has no usage, and so no cost, for ${plural(withoutUsage, "turn")}.`,
    median && longest && `A call took ${duration(median)} at the median, and ${duration(longest)} at most.`,
  ].filter((note) => typeof note === "string");
}

/** Nothing when no row has a cost. Unless every turn has one, a row's is only a part of the truth. */
function costColumn<Row extends { cost: number | null }>(
  rows: Row[],
  { unpricedTurns }: RunCost,
  isEstimate: (row: Row) => boolean,
): Column<Row>[] {
  if (rows.every(({ cost }) => !cost)) return [];
  const isLowerBound = unpricedTurns > 0;
  const cell = (row: Row): string =>
    isLowerBound && row.cost !== null
      ? dollarFigure(row.cost, isEstimate(row))
      : dollars(row.cost, isEstimate(row));
  return [{ title: isLowerBound ? "Cost, at least" : "Cost", align: "right", cell }];
}

function useSection({ results }: ThreadProfile): string[] {
  const uses = [...usesByTool(results)];
  if (uses.length === 0) return [];
  const lines = table<[string, ToolUse]>(
    [
      { title: "Tool", cell: ([tool]) => tool },
      { title: "Over budget", align: "right", cell: ([, use]) => exactTokens(use.results) },
      { title: "With a sign of use", align: "right", cell: ([, use]) => exactTokens(use.usedResults) },
      {
        title: "Lines used",
        cell: ([, use]) => `${exactTokens(use.usedLines)} of ${exactTokens(use.lines)}`,
      },
    ],
    uses.slice(0, MAX_ROWS),
  );
  return section("Use of large results", [...lines, styled("dim", `  ${USE_NOTE}`)]);
}

function unexplainedSection({ turns }: ThreadProfile): string[] {
  const lines = turns.flatMap(({ index, unexplainedTokens }) =>
    unexplainedTokens ? `  Before turn ${index}, ${unexplainedWords(unexplainedTokens)}` : [],
  );
  const more = lines.length > MAX_ROWS ? [`  And ${plural(lines.length - MAX_ROWS, "more turn")}.`] : [];
  return section("Unexplained changes", [...lines.slice(0, MAX_ROWS), ...more]);
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [styled("bold", title), ...lines] : [];
}

/** A titled table of the first rows. */
function ranking<Row>(title: string, rows: Row[], columns: Column<Row>[]): string[] {
  if (rows.length === 0) return [];
  const more = rows.length > MAX_ROWS ? [`  and ${rows.length - MAX_ROWS} more (--json lists them all)`] : [];
  return section(title, [...table(columns, rows.slice(0, MAX_ROWS)), ...more]);
}

function peakSection({ peak, thread }: ThreadProfile): string[] {
  if (!peak) return [];
  const partIsEstimate = partEstimates(thread);
  const isEstimate = (part: Part): boolean => partIsEstimate(part, [peak]);
  const parts = PARTS.filter((part) => peak.composition[part] > 0);
  return ranking(
    `In the window at its peak, turn ${peak.index}`,
    parts.sort((a, b) => peak.composition[b] - peak.composition[a]),
    [
      { title: "Part", cell: (part) => PART_NAMES[part] },
      {
        title: "Tokens",
        align: "right",
        cell: (part) => exactTokens(peak.composition[part], isEstimate(part)),
      },
      {
        title: "Share",
        align: "right",
        cell: (part) => percent(peak.composition[part], peak.total, isEstimate(part)),
      },
    ],
  );
}

function toolSection({ tools, cost, sentTokens, sentIsEstimate }: ThreadProfile): string[] {
  return ranking("Tools", tools, [
    { title: "Tool", cell: ({ tool }) => tool },
    { title: "Calls", align: "right", cell: ({ calls }) => String(calls) },
    { title: "Over", align: "right", cell: ({ overBudgetCount }) => String(overBudgetCount) },
    {
      title: "Largest",
      align: "right",
      cell: ({ largest }) => exactTokens(largest.tokens, largest.basis === "estimated"),
    },
    { title: "Carried", align: "right", cell: (tool) => shortTokens(tool.carriedTokens, tool.estimated) },
    ...costColumn(tools, cost, ({ estimated }) => estimated),
    {
      title: "Of sent",
      align: "right",
      cell: (tool) => percent(tool.carriedTokens, sentTokens, tool.estimated || sentIsEstimate),
    },
  ]);
}

type Sized = Pick<ThreadProfile["results"][number], "tokens" | "carriedTokens" | "basis" | "cost">;

function sizeColumns<Row extends Sized>(
  title: string,
  rows: Row[],
  cost: ThreadProfile["cost"],
): Column<Row>[] {
  const isEstimate = ({ basis }: Row): boolean => basis === "estimated";
  return [
    { title, align: "right", cell: (row) => exactTokens(row.tokens, isEstimate(row)) },
    { title: "Carried", align: "right", cell: (row) => shortTokens(row.carriedTokens, isEstimate(row)) },
    ...costColumn(rows, cost, isEstimate),
  ];
}

function resultSection({ results, cost }: ThreadProfile): string[] {
  return ranking("Results", results.toSorted(byCarriedTokens), [
    { title: "  Tool", cell: ({ tool, overBudget }) => `${overBudget ? "▼" : " "} ${tool}` },
    { title: "Turn", align: "right", cell: ({ turn }) => String(turn) },
    ...sizeColumns("Tokens", results, cost),
    { title: "Arguments", cell: ({ argumentsPreview }) => argumentsPreview },
  ]);
}

function definitionSection({ definitions, cost }: ThreadProfile): string[] {
  return ranking("Tool definitions", definitions, [
    { title: "Tool", cell: ({ tool }) => tool },
    ...sizeColumns("Each call", definitions, cost),
    {
      title: "Use",
      cell: ({ blockId, calls }) =>
        calls > 0 ? plural(calls, "call") : blockId === null ? "deferred, never loaded" : "never called",
    },
  ]);
}

function cacheSection({ cacheBreaks, cost }: ThreadProfile): string[] {
  const breaks = cacheBreaks.map((found) => ({ ...found, cost: found.extraCost }));
  return ranking(
    "Cache breaks",
    breaks.toSorted((a, b) => b.lostTokens - a.lostTokens),
    [
      { title: "Turn", align: "right", cell: ({ turn }) => String(turn) },
      { title: "Sent anew", align: "right", cell: ({ lostTokens }) => exactTokens(lostTokens, true) },
      ...costColumn(breaks, cost, () => true),
      { title: "Likely cause", cell: ({ cause }) => BREAK_CAUSES[cause] },
    ],
  );
}

function threadSection(profiles: ThreadProfile[]): string[] {
  return ranking(
    "Other threads",
    profiles.toSorted((a, b) => b.sentTokens - a.sentTokens),
    [
      { title: "Turns", align: "right", cell: ({ turns }) => String(turns.length) },
      { title: "Peak", align: "right", cell: peakText },
      {
        title: "Sent",
        align: "right",
        cell: (profile) => shortTokens(profile.sentTokens, profile.sentIsEstimate),
      },
      { title: "Over", align: "right", cell: ({ overBudgetCount }) => String(overBudgetCount) },
      { title: "Cost", align: "right", cell: ({ cost }) => runDollars(cost) },
      { title: "Thread", cell: ({ thread }) => thread.title ?? thread.id },
    ],
  );
}
