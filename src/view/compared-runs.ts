// What the comparison's page shows of two runs, in the editor or by itself.
import { join, sep } from "node:path";
import { contextBudget, type Budgets } from "../analysis/budgets";
import { compareRuns } from "../analysis/comparison";
import { profileRun, type RunProfile } from "../analysis/profile";
import type { Transcript } from "../model/transcript";
import type { BothOrders, ComparedPair, RunContext, RunFile, Side } from "./compare-protocol";

export interface ProfiledRun {
  profile: RunProfile;
  context: RunContext;
}

export function profiledRun(transcript: Transcript, budgets: Budgets): ProfiledRun {
  const profile = profileRun(transcript, budgets);
  return {
    profile,
    context: {
      budgets: profile[0].turns.map(({ window }) => contextBudget(budgets, window)),
      warnings: transcript.warnings.length,
      isSynthetic: transcript.isSynthetic,
    },
  };
}

export function bothOrders(before: ProfiledRun, after: ProfiledRun): BothOrders {
  return { given: pair(before, after), swapped: pair(after, before) };
}

function pair(before: ProfiledRun, after: ProfiledRun): ComparedPair {
  return {
    comparison: compareRuns(before.profile, after.profile),
    contexts: { before: before.context, after: after.context },
  };
}

/** Names each file by as much of its path as tells it from the other. */
export function runFiles(before: string, after: string): Record<Side, RunFile> {
  const fromEnd = (path: string): string[] => path.split(sep).reverse();
  const shared = fromEnd(before).findIndex((segment, position) => segment !== fromEnd(after)[position]);
  const file = (path: string): RunFile => ({
    path,
    name: join(...path.split(sep).slice(-Math.max(shared, 0) - 1)),
  });
  return { before: file(before), after: file(after) };
}
