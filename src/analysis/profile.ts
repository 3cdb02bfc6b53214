import type { Thread } from "../model/transcript";
import type { Budgets } from "./budgets";
import { composeTurns, type ComposedTurn } from "./composition";
import { profileResults, profileTools, type ResultProfile, type ToolProfile } from "./results";

/** Everything that the view and the terminal show of one thread. */
export interface ThreadProfile {
  thread: Thread;
  turns: ComposedTurn[];
  results: ResultProfile[];
  tools: ToolProfile[];
  /** The largest turn. Null when there are no turns. */
  peak: ComposedTurn | null;
  /** The sum of all prompts. */
  sentTokens: number;
  /** Whether any turn lacks the provider's count. */
  sentIsEstimate: boolean;
  overBudgetCount: number;
}

export function profileThread(thread: Thread, budgets: Budgets): ThreadProfile {
  const turns = composeTurns(thread);
  const results = profileResults(thread, budgets);
  return {
    thread,
    turns,
    results,
    tools: profileTools(results),
    peak: turns.reduce<ComposedTurn | null>(
      (peak, turn) => (peak && peak.total >= turn.total ? peak : turn),
      null,
    ),
    sentTokens: turns.reduce((sum, turn) => sum + turn.total, 0),
    sentIsEstimate: turns.some((turn) => turn.reportedInputTokens === null),
    overBudgetCount: results.filter((result) => result.overBudget).length,
  };
}
