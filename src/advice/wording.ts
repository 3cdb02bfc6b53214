// Apart from the levers, which the extension host does not load.
import { dollars, percent, shortTokens } from "../analysis/wording";
import type { Advice } from "./advise";
import type { Saving } from "./lever";

export const SAVINGS_NOTE =
  "Savings are estimates, from a replay of the same calls. They overlap, so they do not add up.";

/** Whether the files show too little of what was sent for a lack of actions to mean that all is well. */
export const isMostlyUnlogged = ({ total, unloggedTokens }: Advice): boolean =>
  unloggedTokens > total.sentTokens / 2;

export function noActionText(advice: Advice): string {
  if (!isMostlyUnlogged(advice)) return "Nothing is worth changing: no action would have saved much.";
  const share = percent(advice.unloggedTokens, advice.total.sentTokens, true);
  return `No action found, but ${share} of what was sent is unlogged and cannot be judged. Record a run to see it.`;
}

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
