// Two runs side by side.
import { runCost } from "./cost";
import type { RunProfile, ThreadProfile } from "./profile";
import { profileTools, type ToolProfile } from "./results";
import { percentChange, plural } from "./wording";

export interface Figure {
  /** Null for a cost that is unknown. */
  value: number | null;
  estimated: boolean;
}

export interface Change {
  before: Figure;
  after: Figure;
  /** After less before. An estimate if either is. */
  difference: Figure;
}

export interface ComparedRun {
  /** In order of first use. */
  models: string[];
  /** Each turn's whole prompt, from turn 1. */
  curve: Array<{ tokens: number; estimated: boolean }>;
}

export interface ToolChange {
  tool: string;
  /** Set when only one run called it. Its figures in the other are 0. */
  onlyIn: "before" | "after" | null;
  calls: Change;
  tokens: Change;
  largest: Change;
  carriedTokens: Change;
  cost: Change;
}

export interface Totals {
  turns: Change;
  sentTokens: Change;
  /** US dollars. Here an estimate is a lower bound. */
  cost: Change;
  /** How many results are over budget. */
  overBudget: Change;
  /** The largest change in carried tokens first. */
  tools: ToolChange[];
}

/** Its own figures are those of the main threads. */
export interface Comparison extends Totals {
  before: ComparedRun;
  after: ComparedRun;
  peak: Change;
  /** All threads together. */
  run: Totals & { threads: Change };
  /** Sentences on what else differs between the runs and bears on the totals. */
  notes: string[];
}

type Sum = Pick<ThreadProfile, "turns" | "results" | "tools" | "cost">;

export function compareRuns(before: RunProfile, after: RunProfile): Comparison {
  const peakOf = ({ peak }: ThreadProfile): Figure =>
    figure(peak?.total ?? 0, peak?.reportedInputTokens === null);
  const runs = { before: comparedRun(before[0]), after: comparedRun(after[0]) };
  const [earlier, later] = [sumOf(before), sumOf(after)];
  const others = `The peak and the curve are the main thread's. The other figures take in every thread: ${before.length} before, ${after.length} after.`;
  return {
    ...runs,
    ...totals(before[0], after[0]),
    peak: change(peakOf(before[0]), peakOf(after[0])),
    run: { threads: change(figure(before.length), figure(after.length)), ...totals(earlier, later) },
    notes: [
      ...(before.length + after.length > 2 ? [others] : []),
      ...notes(runs.before, runs.after),
      ...costNote(earlier, "before"),
      ...costNote(later, "after"),
    ],
  };
}

function sumOf(threads: RunProfile): Sum {
  const [turns, results] = [threads.flatMap((it) => it.turns), threads.flatMap((it) => it.results)];
  return { turns, results, tools: profileTools(results), cost: runCost(turns) };
}

function totals(before: Sum, after: Sum): Totals {
  const of = (read: (run: Sum) => Figure): Change => change(read(before), read(after));
  return {
    turns: of(({ turns }) => figure(turns.length)),
    sentTokens: of(({ turns }) =>
      figure(
        turns.reduce((sum, { total }) => sum + total, 0),
        turns.some((turn) => turn.reportedInputTokens === null),
      ),
    ),
    cost: of(({ cost }) => figure(cost.dollars, cost.isEstimate || cost.unpricedTurns > 0)),
    overBudget: of(({ results }) => {
      const over = results.filter(({ overBudget }) => overBudget);
      return figure(
        over.length,
        over.some(({ basis }) => basis === "estimated"),
      );
    }),
    tools: toolChanges(before, after),
  };
}

/** −40%, ~+12%, "no change", "new" or "unknown". */
export function changeText({ before, after, difference }: Change): string {
  if (before.value === null || after.value === null) return "unknown";
  const text = percentChange(before.value, after.value);
  return difference.estimated && text.endsWith("%") ? `~${text}` : text;
}

function figure(value: number | null, estimated = false): Figure {
  return { value, estimated: estimated && value !== null };
}

function change(before: Figure, after: Figure): Change {
  const difference = before.value === null || after.value === null ? null : after.value - before.value;
  return { before, after, difference: figure(difference, before.estimated || after.estimated) };
}

function comparedRun({ turns }: ThreadProfile): ComparedRun {
  return {
    models: [...new Set(turns.flatMap(({ model }) => model ?? []))],
    curve: turns.map((turn) => ({ tokens: turn.total, estimated: turn.reportedInputTokens === null })),
  };
}

function toolChanges(before: Sum, after: Sum): ToolChange[] {
  const byName = ({ tools }: Sum): Map<string, ToolProfile> =>
    new Map(tools.map((profile) => [profile.tool, profile]));
  const [earlier, later] = [byName(before), byName(after)];
  const size = ({ difference }: Change): number => Math.abs(difference.value ?? 0);

  return Array.from(new Set([...earlier.keys(), ...later.keys()]), (tool): ToolChange => {
    const [was, is] = [earlier.get(tool), later.get(tool)];
    const of = (read: (profile: ToolProfile, run: Sum) => Figure): Change =>
      change(was ? read(was, before) : figure(0), is ? read(is, after) : figure(0));
    return {
      tool,
      onlyIn: was && is ? null : was ? "before" : "after",
      calls: of(({ calls }) => figure(calls)),
      tokens: of(({ tokens, estimated }) => figure(tokens, estimated)),
      largest: of(({ largest }) => figure(largest.tokens, largest.basis === "estimated")),
      carriedTokens: of(({ carriedTokens, estimated }) => figure(carriedTokens, estimated)),
      cost: of(({ cost, estimated }, run) => figure(cost, estimated || run.cost.unpricedTurns > 0)),
    };
  }).sort((a, b) => size(b.carriedTokens) - size(a.carriedTokens) || size(b.tokens) - size(a.tokens));
}

function notes(before: ComparedRun, after: ComparedRun): string[] {
  const named = ({ models }: ComparedRun): string => models.toSorted().join(" and ") || "an unnamed model";
  const isUncounted = ({ curve }: ComparedRun): boolean => curve.every(({ estimated }) => estimated);
  return [
    before.curve.length !== after.curve.length &&
      `The runs differ in length: ${plural(before.curve.length, "turn")} before, ${plural(after.curve.length, "turn")} after. Each turn sends the history again, so that alone changes the tokens sent and the cost.`,
    named(before) !== named(after) &&
      `The runs differ in model: ${named(before)} before, ${named(after)} after. Models count the same text differently, and have different prices.`,
    isUncounted(before) !== isUncounted(after) &&
      "Only one run has the provider's counts. The other's sizes leave out whatever its file does not show.",
  ].filter((note) => typeof note === "string");
}

function costNote({ cost }: Sum, when: string): string[] {
  if (cost.dollars === null || cost.unpricedTurns === 0) return [];
  return [`The cost ${when} leaves out ${plural(cost.unpricedTurns, "turn")} with no price or no usage.`];
}
