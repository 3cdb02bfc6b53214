// Runs in the worker thread.
import type { Budgets } from "../../analysis/budgets";
import { findFaults, type RunFinding } from "../../analysis/findings";
import { groupFindings } from "../../analysis/rules/groups";
import { overBudget } from "../../analysis/rules/over-budget";
import { exactTokens } from "../../analysis/wording";
import type { Transcript } from "../../model/transcript";
import type { RevealMessage } from "../../view/protocol";

export interface Problem extends Pick<RunFinding, "rule" | "severity" | "message" | "place"> {
  reveal: RevealMessage;
}

/** Findings come heaviest first, and no one reads further. */
const MAX_PROBLEMS = 1000;

/** One for each rule and tool, at the heaviest of its findings. */
export function problemsOf(transcript: Transcript, budgets: Budgets): Problem[] {
  return groupFindings(findFaults(transcript, budgets).filter(({ severity }) => severity !== "info"))
    .slice(0, MAX_PROBLEMS)
    .map(({ severity, first: { rule, message, place }, findings }) => {
      const more = findings.length > 1 ? ` And ${exactTokens(findings.length - 1)} more like it.` : "";
      const { thread: threadId, turn, blockId } = place;
      // The Results tab has a row for each result over budget.
      const reveal: RevealMessage =
        rule === overBudget.id && blockId !== undefined
          ? { type: "reveal", threadId, blockId }
          : { type: "revealFinding", threadId, turn, blockId };
      return { rule, severity, message: message + more, place, reveal };
    });
}
