// Runs in the worker thread.
import { contextBudget, type Budgets } from "../../analysis/budgets";
import { compareRuns } from "../../analysis/comparison";
import { profileRun, type RunProfile } from "../../analysis/profile";
import { loadTranscript } from "../../reading/transcript";
import { InputError } from "../../model/input-error";
import type { ComparedPair, RunContext } from "../../view/compare-protocol";

/** So that Swap reads nothing again. */
export type BothOrders = Record<"given" | "swapped", ComparedPair>;

interface ReadRun {
  profile: RunProfile;
  context: RunContext;
}

export async function compareFiles(before: string, after: string, budgets: Budgets): Promise<BothOrders> {
  const first = await readRun(before, budgets);
  const second = await readRun(after, budgets);
  return { given: pair(first, second), swapped: pair(second, first) };
}

async function readRun(path: string, budgets: Budgets): Promise<ReadRun> {
  const { transcript } = await loadTranscript(path).catch((error: unknown) => {
    // Some messages give only the file's name, which both runs may have.
    if (!(error instanceof InputError) || error.message.includes(path)) throw error;
    throw new InputError(`Cannot read ${path}.\n${error.message}`);
  });
  const profile = profileRun(transcript, budgets);
  const [{ turns }] = profile;
  if (turns.length === 0) throw new InputError(`${path} holds no model call.`);
  return {
    profile,
    context: {
      budgets: turns.map(({ window }) => contextBudget(budgets, window)),
      warnings: transcript.warnings.length,
    },
  };
}

function pair(before: ReadRun, after: ReadRun): ComparedPair {
  return {
    comparison: compareRuns(before.profile, after.profile),
    contexts: { before: before.context, after: after.context },
  };
}
