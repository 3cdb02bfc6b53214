// What a glance at a growing run needs. Its size does not depend on the length of the run.
import { PARTS, type FailedCalls, type Part, type Thread, type Transcript } from "../model/transcript";
import { contextBudget, type Budgets } from "./budgets";
import { composeTurns, peakTurn, type ComposedTurn } from "./composition";
import { runCost, type RunCost } from "./cost";
import { costGrounds, type CostGrounds } from "./cost-grounds";
import { partEstimates } from "./estimates";
import { forecast, type Forecast } from "./forecast";
import { ThreadResults, type LiveResult } from "./live-results";
import { withModelSettings } from "./model-settings";

export const CHART_TURNS = 60;
export const FEED_LENGTH = 30;

export interface LiveTurn extends ComposedTurn {
  /** The largest over-budget result that this prompt is the first to hold. */
  mark: LiveResult | null;
}

/** The turns are the main thread's, and the results are those of all threads. */
export interface LiveSummary {
  /** The latest turns, oldest first. */
  turns: LiveTurn[];
  /** The parts of the last turn that rest on estimates. */
  estimatedParts: Part[];
  /** For the last turn. Null when unknown. */
  contextBudget: number | null;
  forecast: Forecast;
  /** Of all threads. */
  cost: RunCost;
  costGrounds: CostGrounds;
  /** The latest results, newest first. */
  feed: LiveResult[];
  failedCalls?: FailedCalls | undefined;
  resultCount: number;
  overBudgetCount: number;
  /** Of the main thread. Null while it has no turn. */
  peak: { tokens: number; estimated: boolean } | null;
  /** Of each kind, the first thing to go over budget since following began. */
  alerts: LiveAlert[];
}

export type LiveAlert =
  | { kind: "result"; result: LiveResult }
  | { kind: "context"; tokens: number; estimated: boolean; budget: number };

interface Extent {
  turns: number;
  /** By thread id. */
  results: Map<string, number>;
}

const NOTHING: Extent = { turns: 0, results: new Map() };

/** Summarizes one run again and again. It remembers what came when, which a transcript does not say. */
export class LiveSummarizer {
  private atStart: Extent | undefined;
  private seen = NOTHING;
  /** Oldest first. A position counts among its thread's results. */
  private arrivals: { threadId: string; position: number }[] = [];

  /** Says that there is no transcript yet, so that all of the first one is new. */
  startEmpty(): void {
    this.atStart ??= NOTHING;
  }

  /** Turns made after `since` are new even in the first transcript: a run is noticed some time after a write. */
  summarize(transcript: Transcript, budgets: Budgets, since = Infinity): LiveSummary {
    const threads = transcript.threads.map((thread) => withModelSettings(thread, budgets.models));
    const runTurns = threads.flatMap((thread) => thread.turns);
    const main = threads[0] as Thread;
    // The main thread comes last: it takes up again when its subagents are done.
    const results = new Map(
      threads.toReversed().map((thread) => [thread.id, new ThreadResults(thread, thread === main, budgets)]),
    );
    const all = [...results.values()];
    this.atStart ??= {
      turns: turnsBefore(main, since),
      results: new Map(all.map((of) => [of.thread.id, of.countUpTo(turnsBefore(of.thread, since))])),
    };
    const atStart = this.noteArrivals(main.turns.length, results, this.atStart);
    const fresh = all
      .map((ofThread) => ofThread.firstOverBudgetFrom(atStart.results.get(ofThread.thread.id) ?? 0))
      .find((result) => result !== undefined);

    const composed = composeTurns(main);
    const turns = composed.slice(-CHART_TURNS);
    const peak = peakTurn(composed);
    const passing = contextAlert(composed, atStart.turns, budgets);
    const budget = contextBudget(budgets, turns.at(-1)?.window ?? null);
    const marks = results.get(main.id)?.marksFrom(turns[0]?.index ?? 1);
    const partIsEstimate = partEstimates(main);
    return {
      turns: turns.map((turn) => ({ ...turn, mark: marks?.get(turn.index) ?? null })),
      estimatedParts: PARTS.filter((part) => partIsEstimate(part, turns.slice(-1))),
      contextBudget: budget,
      forecast: forecast(composed.slice(-CHART_TURNS - 1), budget),
      cost: runCost(runTurns),
      costGrounds: costGrounds(runTurns),
      feed: this.arrivals
        .toReversed()
        .flatMap(({ threadId, position }) => results.get(threadId)?.at(position) ?? []),
      failedCalls: transcript.failedCalls,
      resultCount: all.reduce((sum, { count }) => sum + count, 0),
      overBudgetCount: all.reduce((sum, { overBudgetCount }) => sum + overBudgetCount, 0),
      peak: peak && { tokens: peak.total, estimated: peak.reportedInputTokens === null },
      alerts: [...(fresh ? [{ kind: "result", result: fresh } as const] : []), ...(passing ? [passing] : [])],
    };
  }

  /** Gives how much of the run was there at the start. */
  private noteArrivals(turns: number, results: Map<string, ThreadResults>, atStart: Extent): Extent {
    const now: Extent = { turns, results: new Map([...results].map(([id, { count }]) => [id, count])) };
    const hasShrunk =
      turns < this.seen.turns ||
      [...this.seen.results].some(([id, count]) => (now.results.get(id) ?? 0) < count);
    if (hasShrunk) [this.seen, this.arrivals] = [NOTHING, []];
    // A file that got shorter holds another run, or less of this one. What it holds was not seen to happen.
    this.atStart = hasShrunk ? now : atStart;

    for (const [threadId, count] of now.results) {
      const first = Math.max(this.seen.results.get(threadId) ?? 0, count - FEED_LENGTH);
      for (let position = first; position < count; position++) this.arrivals.push({ threadId, position });
    }
    this.arrivals = this.arrivals.slice(-FEED_LENGTH);
    this.seen = now;
    return this.atStart;
  }
}

function turnsBefore({ turns }: Thread, since: number): number {
  return turns.findLastIndex(({ time }) => time === null || time < since) + 1;
}

/** The first new turn that is past the budget when the one before was not. */
function contextAlert(turns: ComposedTurn[], oldTurns: number, budgets: Budgets): LiveAlert | null {
  const budgetOf = (turn: ComposedTurn): number => contextBudget(budgets, turn.window) ?? Infinity;
  const isPast = (turn: ComposedTurn | undefined): boolean =>
    turn !== undefined && turn.total > budgetOf(turn);
  const passing = turns.slice(oldTurns).find((turn) => isPast(turn) && !isPast(turns[turn.index - 2]));
  if (!passing) return null;
  const estimated = passing.reportedInputTokens === null;
  return { kind: "context", tokens: passing.total, estimated, budget: budgetOf(passing) };
}
