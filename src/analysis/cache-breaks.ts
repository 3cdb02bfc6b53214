import type { ContextEvent, Thread, Turn } from "../model/transcript";
import { isSetup, promptCount } from "./composition";
import { tokenRates, windowCharge } from "./cost";

export type BreakCause =
  ContextEvent | "expired" | "setupChanged" | "historyChanged" | "userMessage" | "unknown";

/** A turn that paid in full for tokens that the turn before had left in the cache. */
export interface CacheBreak {
  turn: number;
  lostTokens: number;
  /** US dollars above what reading them would have cost. */
  extraCost: number | null;
  /** The likeliest one. */
  cause: BreakCause;
}

/** Caches work in steps, and the end of a prompt often changes. A smaller loss is no break. */
const [LEAST_TOKENS, LEAST_SHARE] = [1024, 0.1];
const MINUTE_MS = 60_000;

export function cacheBreaks({ turns, blocks }: Thread): CacheBreak[] {
  const setupChanges = new Set<number>();
  const historyChanges = new Set<number>();
  const userMessages = new Set<number>();
  const enteringTokens = new Map<number, number>();
  for (const block of blocks.filter(promptCount)) {
    if (isSetup(block)) setupChanges.add(block.firstTurn).add(block.lastTurn + 1);
    else historyChanges.add(block.lastTurn + 1);
    if (block.kind === "user" && block.originId === undefined) userMessages.add(block.firstTurn);
    if (block.originId === undefined)
      enteringTokens.set(block.firstTurn, (enteringTokens.get(block.firstTurn) ?? 0) + block.tokens);
  }

  return turns.flatMap((turn, position): CacheBreak[] => {
    const before = turns[position - 1];
    if (!before || turn.reportedInputTokens === null) return [];
    const held = (before.cacheReadTokens ?? 0) + (before.cacheWriteTokens ?? 0);
    const expected = Math.min(held, turn.reportedInputTokens - (enteringTokens.get(turn.index) ?? 0));
    const lostTokens = expected - (turn.cacheReadTokens ?? 0);
    if (lostTokens < Math.max(LEAST_TOKENS, LEAST_SHARE * expected)) return [];

    const rates = tokenRates(windowCharge(turn));
    const causes: Array<BreakCause | false | undefined> = [
      turn.events.find((event) => event === "modelChange"),
      hasExpired(before, turn) && "expired",
      turn.events[0],
      setupChanges.has(turn.index) && "setupChanged",
      userMessages.has(turn.index) && "userMessage",
      historyChanges.has(turn.index) && "historyChanged",
    ];
    return [
      {
        turn: turn.index,
        lostTokens,
        extraCost: rates && lostTokens * (rates.fresh - rates.cached),
        cause: causes.find(Boolean) || "unknown",
      },
    ];
  });
}

/** How long a call's prompt surely stays in its provider's cache. OpenAI keeps it longer from GPT-5.5 on. */
export function cacheMinutes(turn: Turn): number {
  if (windowCharge(turn)?.cacheWriteHour) return 60;
  return Number(/gpt-(\d+(?:\.\d+)?)/.exec(turn.model ?? "")?.[1]) >= 5.5 ? 30 : 5;
}

function hasExpired(before: Turn, turn: Turn): boolean {
  const pause = before.time === null || turn.time === null ? 0 : turn.time - before.time;
  return pause > Math.max(cacheMinutes(before), cacheMinutes(turn)) * MINUTE_MS;
}
