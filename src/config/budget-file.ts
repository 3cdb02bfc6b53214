import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import type { ZodType } from "zod";
import type { BudgetLayer } from "../analysis/budgets";
import { InputError } from "../model/input-error";
import { budgetFileSchema, budgetLayerSchema, type BudgetFile } from "./budget-schema";

export { BUDGET_FILE_NAME, findBudgetFile } from "./find-budget-file";

export async function readBudgetFile(path: string): Promise<BudgetFile> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new InputError(`Cannot read ${path}: ${(error as Error).message}`);
  });
  const text = legacyHookDecode(bytes);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new InputError(`${path}, line ${line}: not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  return validate(budgetFileSchema, value ?? {}, path);
}

/** Checks budgets that come from elsewhere than the file. `origin` names them in the error. */
export function parseBudgetLayer(value: unknown, origin: string): BudgetLayer {
  return validate(budgetLayerSchema, value, origin);
}

function validate<T>(schema: ZodType<T>, value: unknown, origin: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `"${path.join(".")}" ${message}` : message,
  );
  throw new InputError(`${origin}: ${problems.join("; ")}.`);
}
