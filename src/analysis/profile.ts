import type { Thread, Transcript } from "../model/transcript";
import { blockCosts, type BlockCost } from "./block-costs";
import type { Budgets } from "./budgets";
import { cacheBreaks, type CacheBreak } from "./cache-breaks";
import { composeTurns, peakTurn, type ComposedTurn } from "./composition";
import { runCost, type RunCost } from "./cost";
import { profileDefinitions, type DefinitionProfile } from "./definitions";
import { withModelSettings } from "./model-settings";
import { profileResults, profileTools, type ResultProfile, type ToolProfile } from "./results";

/** Everything that the view and the terminal show of one thread. */
export interface ThreadProfile {
  /** With the user's windows and prices. */
  thread: Thread;
  turns: ComposedTurn[];
  results: ResultProfile[];
  tools: ToolProfile[];
  definitions: DefinitionProfile[];
  cacheBreaks: CacheBreak[];
  cost: RunCost;
  costOf: BlockCost;
  /** The largest turn. Null when there are no turns. */
  peak: ComposedTurn | null;
  /** The sum of all prompts. */
  sentTokens: number;
  /** Whether any turn lacks the provider's count. */
  sentIsEstimate: boolean;
  overBudgetCount: number;
}

export type RunProfile = [main: ThreadProfile, ...others: ThreadProfile[]];

export function profileRun({ threads }: Transcript, budgets: Budgets): RunProfile {
  // A transcript always has its main thread.
  return threads.map((thread) => profileThread(thread, budgets)) as RunProfile;
}

export function profileThread(logged: Thread, budgets: Budgets): ThreadProfile {
  const thread = withModelSettings(logged, budgets.models);
  const costOf = blockCosts(thread);
  const turns = composeTurns(thread);
  const results = profileResults(thread, budgets, costOf);
  return {
    thread,
    turns,
    results,
    tools: profileTools(results),
    definitions: profileDefinitions(thread, costOf),
    cacheBreaks: cacheBreaks(thread),
    cost: runCost(turns),
    costOf,
    peak: peakTurn(turns),
    sentTokens: turns.reduce((sum, turn) => sum + turn.total, 0),
    sentIsEstimate: turns.some((turn) => turn.reportedInputTokens === null),
    overBudgetCount: results.filter((result) => result.overBudget).length,
  };
}
