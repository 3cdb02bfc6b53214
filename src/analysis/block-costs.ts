import type { Block, Thread } from "../model/transcript";
import { isSetup, promptCount } from "./composition";
import { tokenRates, windowCharge } from "./cost";

/** US dollars that a block cost over all its prompts. Null when none of them has a cost. */
export type BlockCost = (block: Block) => number | null;

/** The stretches of a prompt, in order. A cache serves a prompt from its start. */
const [SETUP, HISTORY, NEW] = [0, 1, 2];

/**
 * Shares out each turn's bill for its prompt. So a block pays for one write and then for reads, and for another
 * write where the cache broke.
 */
export function blockCosts({ turns, blocks }: Thread): BlockCost {
  const perStretch = (): Float64Array[] =>
    [SETUP, HISTORY, NEW].map(() => new Float64Array(turns.length + 2));
  // Changes of each stretch's size, and what one token in it has cost so far. Both are by turn.
  const [changes, paid] = [perStretch(), perStretch()];
  const at = (rows: Float64Array[], stretch: number, turn: number): number => rows[stretch]?.[turn] ?? 0;
  const add = (rows: Float64Array[], stretch: number, turn: number, amount: number): void => {
    const row = rows[stretch];
    if (row) row[turn] = at(rows, stretch, turn) + amount;
  };

  const hold = (stretch: number, first: number, last: number, tokens: number): void => {
    add(changes, stretch, first, tokens);
    add(changes, stretch, last + 1, -tokens);
  };
  const paidOver = (stretch: number, first: number, last: number): number =>
    at(paid, stretch, last) - at(paid, stretch, first - 1);

  for (const block of blocks) {
    if (promptCount(block) === 0) continue;
    const { firstTurn, lastTurn, tokens } = block;
    hold(isSetup(block) ? SETUP : NEW, firstTurn, firstTurn, tokens);
    hold(isSetup(block) ? SETUP : HISTORY, firstTurn + 1, lastTurn, tokens);
  }
  const pricedTurns = [0];
  for (const [position, turn] of turns.entries()) {
    const charge = windowCharge(turn);
    const rates = tokenRates(charge);
    pricedTurns.push((pricedTurns[position] ?? 0) + (rates ? 1 : 0));
    let cachedLeft = charge?.cacheRead ?? 0;
    for (const stretch of [SETUP, HISTORY, NEW]) {
      add(changes, stretch, position + 1, at(changes, stretch, position));
      const tokens = at(changes, stretch, position + 1) + (stretch === SETUP ? turn.unlogged : 0);
      const cached = Math.min(cachedLeft, tokens);
      cachedLeft -= cached;
      const rate =
        rates && tokens > 0 ? (cached * rates.cached + (tokens - cached) * rates.fresh) / tokens : 0;
      add(paid, stretch, position + 1, at(paid, stretch, position) + rate);
    }
  }

  return (block) => {
    if (promptCount(block) === 0) return pricedTurns.at(-1) ? 0 : null;
    if (pricedTurns[block.lastTurn] === pricedTurns[block.firstTurn - 1]) return null;
    const { firstTurn, lastTurn, tokens } = block;
    if (isSetup(block)) return tokens * paidOver(SETUP, firstTurn, lastTurn);
    return tokens * paidOver(NEW, firstTurn, firstTurn) + tokens * paidOver(HISTORY, firstTurn + 1, lastTurn);
  };
}

/** Unknown only if both are. */
export function addCosts(a: number | null, b: number | null): number | null {
  return a === null ? b : a + (b ?? 0);
}
