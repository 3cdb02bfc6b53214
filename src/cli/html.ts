import type { Budgets } from "../analysis/budgets";
import { chartPage, comparisonPage, holdsOurPage } from "../export/pages";
import type { Transcript } from "../model/transcript";
import type { LoadedTranscript } from "../reading/transcript";
import type { BothOrders } from "../view/compare-protocol";
import { claimOutput } from "./output-file";

/** Checks that the page may go to `out`, and gives the function that writes it. */
export async function claimHtml(
  out: string,
  transcript: Transcript,
  { force = false, includeText = false }: { force?: boolean; includeText?: boolean },
): Promise<(loaded: LoadedTranscript, budgets: Budgets) => Promise<void>> {
  const write = await claimOutput(out, transcript, async () => force || holdsOurPage(out));
  return async (loaded, budgets) => write({ content: await chartPage(loaded, budgets, includeText) });
}

export async function writeComparison(
  out: string,
  [before, after]: [Transcript, Transcript],
  orders: BothOrders,
  force = false,
): Promise<void> {
  const files = [...before.files, ...after.files];
  const write = await claimOutput(out, { files }, async () => force || holdsOurPage(out));
  write({ content: await comparisonPage(before.files[0] ?? "", after.files[0] ?? "", orders) });
}
