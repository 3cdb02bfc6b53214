// Writes the expressions that read `page_ref` from a tool's arguments.
import { PAGE_PARAMETER } from "../../handler";
import { styleOf } from "../../syntax/edits";
import type { SourceFile } from "../../syntax/tree";
import type { Arguments } from "./arguments";

export interface PageRef {
  /** The reference, which is falsy when none was sent. */
  test: string;
  /** The same, once `test` has passed. */
  value: string;
  /** It holds a cast, so it reads better from a variable. */
  isLong: boolean;
}

export function pageRefIn(file: SourceFile, { text, type = "", mayBeMissing }: Arguments): PageRef {
  if (file.isPython) {
    const key = styleOf(file).quote(PAGE_PARAMETER);
    const test = `${mayBeMissing ? `(${text} or {})` : text}.get(${key})`;
    return { test, value: mayBeMissing ? test : `${text}[${key}]`, isLong: false };
  }
  const isOpen =
    file.language === "javascript" ||
    /^(any|Record<string,\w+>|\{\[\w+:string\]:\w+;?\})$/.test(type.replace(/\s|\|\s*(undefined|null)/g, ""));
  const dot = mayBeMissing ? "?." : ".";
  const object = isOpen
    ? text
    : `(${text} as { ${PAGE_PARAMETER}?: string }${mayBeMissing ? " | undefined" : ""})`;
  const test = object + dot + PAGE_PARAMETER;
  return { test, value: test, isLong: !isOpen };
}
