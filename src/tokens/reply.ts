import type { DraftBlock, DraftTurn } from "../model/draft";
import { infer, isCounted, share, sumTokens, tolerance, type Sized } from "./sized";

/** Whether the logged output count is a stub from the start of the stream: too small for the reply that we can see. */
export function outputIsStub({ usage, outputIsFinal }: DraftTurn, reply: readonly DraftBlock[]): boolean {
  if (!usage.output) return false;
  const leastPerCall = outputIsFinal ? 0 : 40;
  const least = reply.reduce((sum, { kind, shape, visibility }) => {
    // A final count can be far below a long, repetitive text; a stub is below any.
    const forText = shape.length / (outputIsFinal ? 30 : 6);
    const isHiddenThinking = visibility === "hidden" && !outputIsFinal;
    return sum + forText + (kind === "toolCalls" || isHiddenThinking ? leastPerCall : 0);
  }, 0);
  return usage.output < least;
}

/**
 * Sizes a reply's blocks from the turn's output count. Returns false, and leaves the estimates alone, when that count
 * is missing or does not fit them.
 */
export function sizeReply(reply: readonly Sized[], turn: DraftTurn): boolean {
  const { thinking: thinkingTokens } = turn.usage;
  const drafts = reply.map(({ draft }) => draft);
  // A server tool's results are part of the reply, and not of its output.
  if (!turn.usage.output || outputIsStub(turn, drafts) || drafts.some(({ kind }) => kind === "toolResults"))
    return false;

  const output = Math.max(0, turn.usage.output - sumTokens(reply.filter(isCounted)));
  const open = reply.filter((item) => !isCounted(item));
  const thinking = open.filter(({ draft }) => draft.kind === "thinking");
  const visible = open.filter(({ draft }) => draft.kind !== "thinking");
  const estimate = sumTokens(visible);
  if (thinking.length > 0 && thinkingTokens === null) {
    if (estimate > output) share(visible, output, "estimated");
    infer(thinking, Math.max(0, output - estimate));
    return true;
  }

  const visibleTokens = output - (thinkingTokens ?? 0);
  const slack = tolerance(estimate) * (turn.outputIsFinal ? 2 : 1);
  if (visibleTokens < 0 || Math.abs(visibleTokens - estimate) > slack) return false;
  share(thinking, thinkingTokens ?? 0, "measured");
  share(visible, visibleTokens, "measured");
  return true;
}
