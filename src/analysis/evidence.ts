// What one run says about each tool. It is small enough to keep after the transcript is closed.
import type { Transcript } from "../model/transcript";
import { DEFAULT_BUDGETS, RESULT_ERROR_TOKENS, resultBudget, type Budgets } from "./budgets";
import type { Finding } from "./findings";
import { profileThread } from "./profile";
import { exactTokens, percent, plural, shortTokens } from "./wording";

export interface ToolEvidence {
  /** As the transcript has it, with any MCP prefix. */
  tool: string;
  /** The thread in which it carried the most. */
  threadId: string;
  /** The size of each result. */
  sizes: number[];
  largest: { tokens: number; estimated: boolean };
  carriedTokens: number;
  /** The sum of all prompts of all threads. */
  sentTokens: number;
  shareIsEstimate: boolean;
}

/** All threads together: a handler serves subagents too. */
export function gatherEvidence({ threads }: Transcript): ToolEvidence[] {
  const profiles = threads.map((thread) => profileThread(thread, DEFAULT_BUDGETS));
  const sentTokens = profiles.reduce((sum, profile) => sum + profile.sentTokens, 0);
  const sentIsEstimate = profiles.some((profile) => profile.sentIsEstimate);
  const heaviestFirst = profiles
    .flatMap(({ thread, tools }) => tools.map((profile) => ({ threadId: thread.id, ...profile })))
    .sort((a, b) => b.carriedTokens - a.carriedTokens);

  const byTool = new Map<string, ToolEvidence>();
  for (const { tool, threadId, largest, carriedTokens, estimated } of heaviestFirst) {
    const evidence = byTool.get(tool) ?? {
      tool,
      threadId,
      sizes: [],
      largest: { tokens: -1, estimated: false },
      carriedTokens: 0,
      sentTokens,
      shareIsEstimate: sentIsEstimate,
    };
    evidence.carriedTokens += carriedTokens;
    evidence.shareIsEstimate ||= estimated;
    if (largest.tokens > evidence.largest.tokens)
      evidence.largest = { tokens: largest.tokens, estimated: largest.basis === "estimated" };
    byTool.set(tool, evidence);
  }

  const counted = new Set<string>();
  for (const { tool, callId, turn, tokens } of profiles.flatMap(({ results }) => results)) {
    // A fork inherits its parent's results. It carries them again, but the handler ran once.
    const call = `${tool}\n${callId}`;
    if (turn > 0 || callId === "" || !counted.has(call)) byTool.get(tool)?.sizes.push(tokens);
    counted.add(call);
  }
  return [...byTool.values()];
}

/** 12 calls · up to 6.02k tokens · 81% of the run */
export function evidenceSummary(evidence: ToolEvidence): string {
  const { sizes, largest, carriedTokens, sentTokens, shareIsEstimate } = evidence;
  return [
    plural(sizes.length, "call"),
    `${sizes.length > 1 ? "up to " : ""}${shortTokens(largest.tokens, largest.estimated)} tokens`,
    `${percent(carriedTokens, sentTokens, shareIsEstimate)} of the run`,
  ].join(" · ");
}

/** Null when every result was within the tool's budget. */
export function overBudgetFinding(
  { tool, sizes, largest }: ToolEvidence,
  budgets: Budgets,
  runName: string,
): Omit<Finding, "place"> | null {
  const budget = resultBudget(budgets, tool);
  const over = sizes.filter((tokens) => tokens > budget).length;
  if (over === 0) return null;
  return {
    rule: "over-budget",
    severity: largest.tokens > RESULT_ERROR_TOKENS ? "error" : "warning",
    message:
      `In ${runName}, ${exactTokens(over)} of ${plural(sizes.length, "result")} went over this tool's budget of ` +
      `${exactTokens(budget)} tokens. The largest had ${exactTokens(largest.tokens, largest.estimated)}.`,
    remedy: "Return one page and a reference to the rest.",
  };
}
