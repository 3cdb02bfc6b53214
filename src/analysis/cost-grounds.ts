// What a cost rests on, and what it leaves out.
import type { Prices } from "../model/prices";
import type { Block, Turn } from "../model/transcript";
import { promptCount } from "./composition";
import { turnCost, turnsAtStatedCost } from "./cost";

export interface CostGrounds {
  priceSources: Array<Prices["source"] | "file">;
  /** Null stands for a model that the file does not name. */
  unpricedModels: (string | null)[];
  turnsWithoutUsage: number;
}

export function costGrounds(turns: readonly Turn[]): CostGrounds {
  const charges = turns.flatMap((turn) => turn.charges);
  const stated = turnsAtStatedCost(turns);
  const sources = turns.flatMap((turn): CostGrounds["priceSources"] =>
    stated.has(turn) ? ["file"] : turn.charges.flatMap(({ prices }) => prices?.source ?? []),
  );
  return {
    priceSources: [...new Set(sources)],
    unpricedModels: [...new Set(charges.filter(({ prices }) => !prices).map(({ model }) => model))],
    turnsWithoutUsage: turns.filter((turn) => turn.charges.length === 0).length,
  };
}

/** Whether a block is in a prompt that has no cost, so that its own cost is only a part of the truth. */
export function partlyPriced(turns: readonly Turn[]): (block: Block) => boolean {
  const unpriced = [0];
  for (const turn of turns) unpriced.push((unpriced.at(-1) ?? 0) + (turnCost(turn) === null ? 1 : 0));
  return (block) => promptCount(block) > 0 && unpriced[block.lastTurn] !== unpriced[block.firstTurn - 1];
}
