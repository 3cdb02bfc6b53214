// What a glance at a growing run needs. Its size does not depend on the length of the run.
import { PARTS, type Part, type Thread, type Transcript } from "../model/transcript";
import { contextBudget, type Budgets } from "./budgets";
import { composeTurns, type ComposedTurn } from "./composition";
import { partEstimates } from "./estimates";
import { forecast, type Forecast } from "./forecast";
import { profileResults, type ResultProfile } from "./results";

export const CHART_TURNS = 60;
export const FEED_LENGTH = 30;

export interface LiveResult extends Pick<
  ResultProfile,
  "tool" | "argumentsPreview" | "turn" | "tokens" | "basis" | "budget" | "overBudget" | "isError"
> {
  threadId: string;
  blockId: number;
  /** False for a subagent or a side conversation. */
  inMainThread: boolean;
}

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
  /** The latest results, newest first. */
  feed: LiveResult[];
  resultCount: number;
  overBudgetCount: number;
  /** Something over budget that was not in the file when following began. */
  alert: LiveAlert | null;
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

  summarize({ threads }: Transcript, budgets: Budgets): LiveSummary {
    const main = threads[0] as Thread;
    const turns = composeTurns(main);
    // The main thread comes last: it takes up again when its subagents are done.
    const results = new Map(
      threads.toReversed().map((thread) => [thread.id, profileResults(thread, budgets)]),
    );
    const atStart = this.noteArrivals(turns.length, results);
    const live = (threadId: string, result: ResultProfile): LiveResult =>
      liveResult(result, threadId, threadId === main.id);

    const overBudget = [...results].flatMap(([threadId, all]) =>
      all.flatMap((result, position) => (result.overBudget ? { threadId, result, position } : [])),
    );
    const fresh = overBudget.find(
      ({ threadId, position }) => position >= (atStart.results.get(threadId) ?? 0),
    );
    const marks = largestOverBudgetByTurn(results.get(main.id) ?? []);
    const budget = contextBudget(budgets, turns.at(-1)?.window ?? null);
    const partIsEstimate = partEstimates(main);
    return {
      turns: turns.slice(-CHART_TURNS).map((turn) => {
        const marked = marks.get(turn.index);
        return { ...turn, mark: marked ? live(main.id, marked) : null };
      }),
      estimatedParts: PARTS.filter((part) => partIsEstimate(part, turns.slice(-1))),
      contextBudget: budget,
      forecast: forecast(turns, budget),
      feed: this.arrivals.toReversed().flatMap(({ threadId, position }) => {
        const result = results.get(threadId)?.[position];
        return result ? live(threadId, result) : [];
      }),
      resultCount: [...results.values()].reduce((sum, { length }) => sum + length, 0),
      overBudgetCount: overBudget.length,
      alert: fresh
        ? { kind: "result", result: live(fresh.threadId, fresh.result) }
        : contextAlert(turns, atStart.turns, budgets),
    };
  }

  /** Gives how much of the run was there at the start. */
  private noteArrivals(turns: number, results: Map<string, ResultProfile[]>): Extent {
    const now: Extent = { turns, results: new Map([...results].map(([id, { length }]) => [id, length])) };
    const hasShrunk =
      turns < this.seen.turns ||
      [...this.seen.results].some(([id, count]) => (now.results.get(id) ?? 0) < count);
    if (hasShrunk) [this.seen, this.arrivals] = [NOTHING, []];
    // A file that got shorter holds another run, or less of this one. What it holds was not seen to happen.
    if (hasShrunk || !this.atStart) this.atStart = now;

    for (const [threadId, count] of now.results) {
      const first = Math.max(this.seen.results.get(threadId) ?? 0, count - FEED_LENGTH);
      for (let position = first; position < count; position++) this.arrivals.push({ threadId, position });
    }
    this.arrivals = this.arrivals.slice(-FEED_LENGTH);
    this.seen = now;
    return this.atStart;
  }
}

function liveResult(result: ResultProfile, threadId: string, inMainThread: boolean): LiveResult {
  const { block, tool, argumentsPreview, turn, tokens, basis, budget, overBudget, isError } = result;
  const place = { threadId, blockId: block.id, inMainThread };
  return { ...place, tool, argumentsPreview, turn, tokens, basis, budget, overBudget, isError };
}

function largestOverBudgetByTurn(results: ResultProfile[]): Map<number, ResultProfile> {
  const smallestFirst = results
    .filter(({ overBudget, prompts }) => overBudget && prompts > 0)
    .sort((a, b) => a.tokens - b.tokens);
  return new Map(smallestFirst.map((result) => [result.block.firstTurn, result]));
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
