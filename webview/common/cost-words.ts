import type { CacheBreak } from "../../src/analysis/cache-breaks";
import type { ComposedTurn } from "../../src/analysis/composition";
import { costIsEstimate } from "../../src/analysis/cost";
import type { CostGrounds } from "../../src/analysis/cost-grounds";
import { BREAK_CAUSES, dollarFigure, dollars, plural, shortTokens } from "../../src/analysis/wording";

export const CARRIED_COST =
  "Its share of the bill for every prompt that holds it, cache prices included. + means that some of those prompts have no known cost.";

export const COST_MAY_BE_HIGHER =
  "The real cost may be higher: the file lacks part of the output, or its price tier is hidden or not listed.";

export const turnDollars = (turn: ComposedTurn): string => dollars(turn.cost, costIsEstimate(turn));

/** What blocks cost over their prompts: $0.07, ~$0.07 for estimated sizes, $0.07+ if some prompts have no cost. */
export function carriedDollars(cost: number | null, estimated: boolean, isPartial: boolean): string {
  const isMarked = estimated && cost !== 0;
  return isPartial && cost !== null ? `${dollarFigure(cost, isMarked)}+` : dollars(cost, isMarked);
}

const PRICE_SOURCES = {
  list: "list prices",
  user: "your prices",
  file: "the agent’s own prices",
};

export function priceSource({ priceSources }: CostGrounds): string {
  return priceSources.map((source) => PRICE_SOURCES[source]).join(" and ") || PRICE_SOURCES.list;
}

export function missingPrice({ unpricedModels }: CostGrounds): string {
  const names = unpricedModels.map((model) => model ?? "a model that the file does not name");
  return `No price is known for ${names.join(", ")}.`;
}

export function missingUsage({ turnsWithoutUsage }: CostGrounds): string {
  return `The file has no usage figures for ${plural(turnsWithoutUsage, "turn")}.`;
}

/** The loss is worked out from what the turn before left in the cache, so it is an estimate. */
export function breakWords({ lostTokens, extraCost, cause }: CacheBreak): string {
  const extra = extraCost === null ? "extra cost unknown" : `${dollars(extraCost, true)} extra`;
  return `${shortTokens(lostTokens, true)} tokens lost, ${extra}. Likely cause: ${BREAK_CAUSES[cause]}.`;
}
