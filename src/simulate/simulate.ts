// Replays a thread's calls under a strategy. docs/what-if.md describes what is assumed.
import { composeTurns, type ComposedTurn } from "../analysis/composition";
import { pricedCost, type RunCost } from "../analysis/cost";
import type { Thread } from "../model/transcript";
import { clearThinking } from "./clear-thinking";
import { clearTools } from "./clear-tools";
import { everyPage, readOn, whatWasUsed, type Appetite } from "./further-reads";
import { keepLast } from "./keep-last";
import { page } from "./page";
import { reprice } from "./reprice";
import type { Strategy } from "./strategy";
import { summarize } from "./summarize";

export interface Run {
  thread: Thread;
  turns: ComposedTurn[];
  peak: number;
  /** The sum of the turns. */
  sentTokens: number;
  /** Calls for summaries included. */
  cost: RunCost;
  /** The calls that write summaries. They are no turns. */
  summaryCalls: { count: number; inputTokens: number };
}

export interface AllPagesRun extends Run {
  /** It has further turns, for further pages. For each of its turns, the real one that it leads up to. */
  realTurns: number[];
}

export interface Simulation {
  baseline: Run;
  /** With paging, the case where the first page was enough. */
  simulated: Run;
  /** Absent without paging, and past the limit on pages. */
  allPagesRead?: AllPagesRun | undefined;
  /** Between those two: one further call wherever the agent used text beyond a first page. Absent without paging. */
  expected?: AllPagesRun | undefined;
}

/** Give it a thread with the user's prices, as `ThreadProfile.thread` is. */
export function simulate(thread: Thread, strategy: Strategy): Simulation {
  return {
    baseline: runOf(thread),
    simulated: runOf(replay(thread, strategy)),
    ...replayFurtherCalls(thread, strategy),
  };
}

/** The thread's blocks keep their ids. A block that the strategy changed or added has an `edit`. */
export function replay(thread: Thread, strategy: Strategy): Thread {
  return reprice(thread, editBlocks(thread, strategy));
}

/** A replay's blocks alone: its turns still have the real run's usage. */
export function editBlocks(thread: Thread, strategy: Strategy): Thread {
  let edited = thread;
  if (strategy.page) edited = page(edited, strategy.page);
  if (strategy.keepLast) edited = keepLast(edited, strategy.keepLast);
  if (strategy.summarize) edited = summarize(edited, strategy.summarize);
  if (strategy.clearThinking) edited = clearThinking(edited, strategy.clearThinking);
  return strategy.clearTools ? clearTools(edited, strategy.clearTools) : edited;
}

export type FurtherCalls = Pick<Simulation, "allPagesRead" | "expected">;

export function replayFurtherCalls(thread: Thread, strategy: Strategy): FurtherCalls {
  return {
    allPagesRead: replayReadingOn(thread, strategy, everyPage),
    expected: replayReadingOn(thread, strategy, whatWasUsed),
  };
}

function replayReadingOn(
  thread: Thread,
  { page, ...others }: Strategy,
  appetite: Appetite,
): AllPagesRun | undefined {
  const expansion = page && readOn(thread, replay(thread, { page }), appetite);
  return expansion
    ? { ...runOf(replay(expansion.thread, others)), realTurns: expansion.realTurns }
    : undefined;
}

export function runOf(thread: Thread): Run {
  const turns = composeTurns(thread);
  const summaryCalls = { count: 0, inputTokens: 0 };
  for (const { edit } of thread.blocks) {
    if (edit?.type !== "summary") continue;
    summaryCalls.count++;
    summaryCalls.inputTokens += edit.replacedTokens;
  }
  return {
    thread,
    turns,
    peak: turns.reduce((peak, { total }) => Math.max(peak, total), 0),
    sentTokens: turns.reduce((sum, { total }) => sum + total, 0),
    cost: pricedCost(turns),
    summaryCalls,
  };
}
