// Writes the expressions that read `page_ref` from a tool's arguments.
import { PAGE_PARAMETER } from "../../handler";
import { styleOf } from "../../syntax/edits";
import type { SourceFile } from "../../syntax/tree";
import type { Arguments } from "./arguments";

export interface PageRef {
  /** True when a reference was sent. */
  test: string;
  /** The reference, once `test` has passed. */
  value: string;
  /** The reference, or nothing. */
  optional: string;
  /** It holds a cast, so it reads better from a variable. */
  isLong: boolean;
}

export function pageRefIn(file: SourceFile, { text, type = "", mayBeMissing }: Arguments): PageRef {
  if (file.isPython) {
    const key = styleOf(file).quote(PAGE_PARAMETER);
    return {
      test: `${mayBeMissing ? `${text} and ` : ""}${text}.get(${key})`,
      value: `${text}[${key}]`,
      optional: `${mayBeMissing ? `(${text} or {})` : text}.get(${key})`,
      isLong: false,
    };
  }
  const isOpen =
    file.language === "javascript" ||
    /^(any|Record<string,\w+>|\{\[\w+:string\]:\w+;?\})$/.test(type.replace(/\s|\|\s*(undefined|null)/g, ""));
  if (isOpen) {
    const test = `${text}${mayBeMissing ? "?." : "."}${PAGE_PARAMETER}`;
    return { test, value: `${text}.${PAGE_PARAMETER}`, optional: test, isLong: false };
  }
  // This may be read ahead of the dispatch, for tools that are sent no arguments too.
  const test = `(${text} as { ${PAGE_PARAMETER}?: string } | undefined)?.${PAGE_PARAMETER}`;
  return { test, value: test, optional: test, isLong: true };
}
