// The comment that silences a rule for one tool.
import { placesOf } from "./find";
import type { Handler } from "./handler";
import { lineStart } from "./syntax/edits";
import type { Node, SourceFile } from "./syntax/tree";
import { IGNORE_COMMENT, type HandlerInfo } from "./types";

const COMMENT_LINE = /^\s*(#|\/\/|\/\*|\*)/;
const RULES = new RegExp(`${IGNORE_COMMENT}:?[ \\t]+([a-z][\\w-]*(?:[ \\t,]+[a-z][\\w-]*)*)`, "g");
const WRAPPERS = ["decorated_definition", "variable_declarator", "assignment", "pair"];

/** The verdict stays, since it is still true. */
export function withoutIgnored(handler: Handler, info: HandlerInfo): HandlerInfo {
  const { file } = handler.anchor;
  const starts = [
    handler.anchor.start,
    ...placesOf(handler).flatMap((place) => [startOf(place), headOf(place)]),
  ];
  const rules = [...new Set(starts.flatMap((start) => rulesAbove(file, start)))];
  const faults = info.faults.filter(({ rule }) => !rules.includes(rule));
  return { ...info, faults, ignoring: { rules, head: headOf(handler.extent) } };
}

/** Where a definition begins, with its decorators or the name that it is given. */
function headOf(node: Node): number {
  const { parent } = node;
  if (parent?.is(...WRAPPERS)) return isChained(node) ? startOf(node) : parent.start;
  // A method's decorators are its siblings.
  const before = node.is("method_definition") ? (parent?.children ?? []) : [];
  let first = node;
  for (let at = before.indexOf(node) - 1; before[at]?.is("decorator"); at--) first = before[at] as Node;
  return startOf(first);
}

function isChained(node: Node): boolean {
  return node.child("function")?.child("object")?.is("call_expression", "new_expression") === true;
}

/** In `server.tool(…).tool(…)` every call starts at `server`, so a call is where its method is named. */
function startOf(node: Node): number {
  return (node.child("function")?.child("property") ?? node).start;
}

/** Other comments may stand between, since each linter wants its own on the line above. */
function rulesAbove(file: SourceFile, offset: number): string[] {
  const rules: string[] = [];
  for (let end = lineStart(file, offset); end > 1;) {
    const start = lineStart(file, end - 1);
    const line = file.text.slice(start, end);
    if (start >= end || !COMMENT_LINE.test(line)) break;
    for (const [, names = ""] of line.matchAll(RULES)) rules.push(...names.split(/[\s,]+/));
    end = start;
  }
  return rules;
}
