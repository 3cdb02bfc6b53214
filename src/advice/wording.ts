// Apart from the levers, which the extension host does not load.
import { dollars, percent, shortTokens } from "../analysis/wording";
import type { Saving } from "./lever";

export const NO_ACTION = "Nothing is worth changing: no action would have saved much.";
export const SAVINGS_NOTE =
  "Savings are estimates, from a replay of the same calls. They overlap, so they do not add up.";

/** ~1.2M tokens (~38%), ~$31 (~35%) */
export function savingText({ sentTokens, cost }: Saving, total: Saving): string {
  return [
    sentTokens > 0 &&
      `${shortTokens(sentTokens, true)} tokens (${percent(sentTokens, total.sentTokens, true)})`,
    cost && total.cost && `${dollars(cost, true)} (${percent(cost, total.cost, true)})`,
  ]
    .filter(Boolean)
    .join(" and ");
}
