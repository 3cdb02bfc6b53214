import type { HelperName } from "./handler";
import { importOf } from "./syntax/constants";
import type { Node, SourceFile } from "./syntax/tree";

export const NPM_MODULE = "context-budget/paging";
export const PYTHON_MODULE = "context_budget_paging";

/** The helper file takes the first of these that the project has not used for something else. */
export const HELPER_MODULES = ["paging", "tool_paging", PYTHON_MODULE];

const HELPER_NAMES: HelperName[] = [
  "paginate",
  "paginateList",
  "readPage",
  "PAGE_REF",
  "READ_PAGE",
  "boundServer",
  "boundAgent",
  "boundTools",
  "pagingMiddleware",
  "pagingCapability",
];

/** The name under which the helper of this file's language exports something. */
export function exportedName(file: SourceFile, name: HelperName): string {
  return file.dialect.cased(name);
}

export function isHelperModule(specifier: string): boolean {
  return HELPER_MODULES.includes(
    specifier
      .replace(/\.[cm]?[jt]s$/, "")
      .split(/[./]/)
      .at(-1) ?? "",
  );
}

/** Which of the helper's exports an expression names, if any. */
export function helperExportOf(expression: Node): HelperName | undefined {
  const imported = importOf(expression);
  if (!imported || !isHelperModule(imported.module)) return undefined;
  return HELPER_NAMES.find((name) => exportedName(expression.file, name) === imported.name);
}
