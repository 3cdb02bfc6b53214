import type { BilledUsage, DraftTurn, Usage } from "../../model/draft";

/** A call that is billed but is no turn of the thread, such as one that writes a summary, joins a turn's bill. */
export function billSideCall(turn: DraftTurn | undefined, usage: Usage, model: string | undefined): void {
  // The bill of a turn with no figures of its own would pass for whole.
  if (!turn?.usage.input || !usage.input) return;
  const billed: BilledUsage[] = turn.usage.billed ?? [turn.usage];
  // The prompt that the bar shows stays last.
  billed.splice(-1, 0, { ...usage, model });
  const [own, side] = [turn.usage.statedCost, usage.statedCost];
  const statedCost = own?.calls === 1 ? side && { dollars: own.dollars + side.dollars, calls: 1 } : own;
  turn.usage = { ...turn.usage, billed, statedCost };
}
