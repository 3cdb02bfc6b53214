// Runs in the worker thread.
import type { Budgets } from "../../analysis/budgets";
import { loadTranscript } from "../../reading/transcript";
import { InputError } from "../../model/input-error";
import type { BothOrders } from "../../view/compare-protocol";
import { bothOrders, profiledRun, type ProfiledRun } from "../../view/compared-runs";

export async function compareFiles(before: string, after: string, budgets: Budgets): Promise<BothOrders> {
  return bothOrders(await readRun(before, budgets), await readRun(after, budgets));
}

async function readRun(path: string, budgets: Budgets): Promise<ProfiledRun> {
  const { transcript } = await loadTranscript(path).catch((error: unknown) => {
    // Some messages give only the file's name, which both runs may have.
    if (!(error instanceof InputError) || error.message.includes(path)) throw error;
    throw new InputError(`Cannot read ${path}.\n${error.message}`);
  });
  const run = profiledRun(transcript, budgets);
  if (run.profile[0].turns.length === 0) throw new InputError(`${path} holds no model call.`);
  return run;
}
