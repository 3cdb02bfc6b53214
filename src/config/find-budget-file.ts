import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const BUDGET_FILE_NAME = ".context-budget.json";

/** The budget file in this folder or the nearest one above it. */
export function findBudgetFile(folder: string): string | undefined {
  const here = resolve(folder);
  const path = join(here, BUDGET_FILE_NAME);
  if (existsSync(path)) return path;
  return dirname(here) === here ? undefined : findBudgetFile(dirname(here));
}

/** The one that the command line uses for the files of a folder. */
export function budgetFileFor(folder: string, workingFolder = process.cwd()): string | undefined {
  return findBudgetFile(workingFolder) ?? findBudgetFile(folder);
}
