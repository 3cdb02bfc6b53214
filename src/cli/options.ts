import { dirname } from "node:path";
import { InvalidArgumentError } from "commander";
import { mergeBudgets, type BudgetLayer, type Budgets } from "../analysis/budgets";
import type { BudgetFile } from "../config/budget-schema";
import { budgetFileFor } from "../config/find-budget-file";

export function parseTokens(value: string): number {
  const tokens = /^\d+$/.test(value) ? Number(value) : 0;
  if (tokens < 1 || !Number.isSafeInteger(tokens))
    throw new InvalidArgumentError("Give a whole number above 0.");
  return tokens;
}

/** The flags over the budget file: the one for the working folder, else the one for `file`. */
export async function budgetsFor(file: string, flags: BudgetLayer): Promise<Budgets> {
  return mergeBudgets((await budgetFileIn(dirname(file))) ?? {}, flags);
}

/** The budget file for the working folder, else the one for this folder. */
export async function budgetFileIn(folder: string): Promise<(BudgetFile & { path: string }) | undefined> {
  const path = budgetFileFor(folder);
  if (!path) return undefined;
  // Its validator takes longer to load than a small transcript takes to read.
  const { readBudgetFile } = await import("../config/budget-file");
  return { ...(await readBudgetFile(path)), path };
}
