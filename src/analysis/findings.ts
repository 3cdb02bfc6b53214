import type { Transcript } from "../model/transcript";
import { RESULT_ERROR_TOKENS, type Budgets } from "./budgets";
import { byCarriedTokens, profileResults, type ResultProfile } from "./results";
import { exactTokens, plural, shortTokens } from "./wording";

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "info";
  message: string;
  remedy: string;
  place: { thread?: string; turn?: number; resultKey?: string; file?: string; line?: number };
}

/** Ranked by the tokens at stake. */
export function findFaults(transcript: Transcript, budgets: Budgets): Finding[] {
  return transcript.threads
    .flatMap((thread) =>
      profileResults(thread, budgets)
        .filter((result) => result.overBudget)
        .map((result) => ({ thread, result })),
    )
    .sort((a, b) => byCarriedTokens(a.result, b.result))
    .map(({ thread, result }) => ({
      rule: "over-budget",
      severity: result.tokens > RESULT_ERROR_TOKENS ? "error" : "warning",
      message: overBudgetMessage(result),
      remedy: "Have the tool return one page and a reference to the rest, or ask it for less.",
      place: {
        thread: thread.id,
        turn: result.turn,
        resultKey: result.key,
        file: transcript.files[result.block.source.record.file],
        line: result.block.source.record.line,
      },
    }));
}

export function overBudgetSize({ tool, tokens, basis, budget }: ResultProfile): string {
  return `${tool} returned ${exactTokens(tokens, basis === "estimated")} tokens, over its budget of ${exactTokens(budget)}.`;
}

function overBudgetMessage(result: ResultProfile): string {
  const { basis, prompts, carriedTokens } = result;
  if (prompts === 0) return `${overBudgetSize(result)} No prompt in this file holds it.`;
  return `${overBudgetSize(result)} Carried by ${plural(prompts, "prompt")}: ${shortTokens(carriedTokens, basis === "estimated")} tokens.`;
}
