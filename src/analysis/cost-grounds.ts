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
  const stated = turnsAtStatedCost(turns);
  const sources = new Set<CostGrounds["priceSources"][number]>();
  const unpricedModels = new Set<string | null>();
  for (const turn of turns) {
    if (stated.has(turn)) sources.add("file");
    for (const { prices, model } of turn.charges) {
      if (!prices) unpricedModels.add(model);
      else if (!stated.has(turn)) sources.add(prices.source);
    }
  }
  return {
    priceSources: [...sources],
    unpricedModels: [...unpricedModels],
    turnsWithoutUsage: turns.filter((turn) => turn.charges.length === 0).length,
  };
}

/** Whether a block is in a prompt that has no cost, so that its own cost is only a part of the truth. */
export function partlyPriced(turns: readonly Turn[]): (block: Block) => boolean {
  const unpriced = [0];
  for (const turn of turns) unpriced.push((unpriced.at(-1) ?? 0) + (turnCost(turn) === null ? 1 : 0));
  return (block) => promptCount(block) > 0 && unpriced[block.lastTurn] !== unpriced[block.firstTurn - 1];
}
