import { dirname } from "node:path";
import { InvalidArgumentError } from "commander";
import { mergeBudgets, type BudgetLayer, type Budgets } from "../analysis/budgets";
import { budgetFileFor } from "../config/find-budget-file";

export function parseTokens(value: string): number {
  const tokens = /^\d+$/.test(value) ? Number(value) : 0;
  if (tokens < 1 || !Number.isSafeInteger(tokens))
    throw new InvalidArgumentError("Give a whole number above 0.");
  return tokens;
}

/** The flags over the budget file: the one for the working folder, else the one for `file`. */
export async function budgetsFor(file: string, flags: BudgetLayer): Promise<Budgets> {
  const path = budgetFileFor(dirname(file));
  if (!path) return mergeBudgets(flags);
  // Its validator takes longer to load than a small transcript takes to read.
  const { readBudgetFile } = await import("../config/budget-file");
  return mergeBudgets(await readBudgetFile(path), flags);
}
