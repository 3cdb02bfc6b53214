// Counting a run's own turns, where it repeats those of another.
import type { Block, Turn } from "../model/transcript";

/** What a thread repeats of a run that is counted already: turns by index, and results by block id. */
export interface Copies {
  turns: Set<number>;
  /** Those before the first result, which carry none. */
  openingTurns: Set<number>;
  results: Set<number>;
}

export const NO_COPIES: Copies = { turns: new Set(), openingTurns: new Set(), results: new Set() };

export const isCopiedTurn = (copies: Copies | undefined, turn: number): boolean =>
  copies !== undefined && (copies.turns.has(turn) || copies.openingTurns.has(turn));

/** Gives a function that says, with no loop, how many of a block's prompts pass the test. */
export function countsWithin(turns: Turn[], isCounted: (turn: Turn) => boolean): (block: Block) => number {
  const soFar = [0];
  for (const turn of turns) soFar.push((soFar.at(-1) ?? 0) + Number(isCounted(turn)));
  return ({ firstTurn, lastTurn }) =>
    Math.max(0, (soFar[lastTurn] ?? 0) - (soFar[firstTurn - 1] ?? Infinity));
}
