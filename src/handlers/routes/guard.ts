// The lines that answer a request for a page before any of the handler's own code runs.
import { Refusal, type Writer } from "../handler";
import {
  type Edit,
  hang,
  indentOf,
  insert,
  insertAfter,
  insertBefore,
  startsLine,
  styleOf,
} from "../syntax/edits";
import { isStringLiteral } from "../syntax/expressions";
import { bodyOf, isBlock } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";

/** `if (condition) return <the page that `reference` names>`. */
export function guardText(
  file: SourceFile,
  writer: Writer,
  condition: string,
  reference = condition,
): string {
  const { indent, end } = styleOf(file);
  const reply = writer.reply(`${writer.helper("readPage")}(${reference})`);
  return file.dialect.indentsBlocks
    ? `if ${condition}:\n${indent}return ${reply}`
    : `if (${condition}) return ${reply}${end}`;
}

/** A Python docstring, or a directive such as "use server". */
export function leadingString(fn: Node): Node | undefined {
  const first = bodyOf(fn)[0];
  const value = first?.is("expression_statement") ? first.children[0] : undefined;
  return value && isStringLiteral(value) ? value : undefined;
}

/** Makes `code` the first thing that a function runs. Not for a lambda. */
export function prepend(fn: Node, code: string): Edit[] {
  const { file } = fn;
  const body = fn.child("body");
  if (!body) throw new Refusal("it has no code");
  const outer = indentOf(fn);
  const style = styleOf(file);
  const inner = outer + style.indent;
  const lines = hang(`\n${code}`, inner);
  if (!isBlock(body)) return toBlock(body, lines, outer);

  const docstring = leadingString(fn);
  const first = body.children[0];
  if (first && startsLine(first)) {
    if (!docstring) return [insertBefore(first, code)];
    const next = body.children[1];
    if (!next || startsLine(next)) return [insertAfter(docstring, code)];
  }
  if (docstring) throw new Refusal("its code is on the line of its docstring");
  if (file.dialect.indentsBlocks)
    return [{ start: endBefore(body), end: body.start, text: `${lines}\n${inner}` }];
  const closing = { start: endBefore({ file, start: body.end - 1 }), end: body.end - 1, text: `\n${outer}` };
  if (!first) return [insert(body.start + 1, lines), closing];
  return [{ start: endBefore(first), end: first.start, text: `${lines}\n${inner}` }, closing];
}

/** Where the white space before a node begins. */
function endBefore({ file, start }: Pick<Node, "file" | "start">): number {
  return file.text.slice(0, start).trimEnd().length;
}

function toBlock(body: Node, lines: string, outer: string): Edit[] {
  const { file } = body;
  const { indent, end } = styleOf(file);
  const only = body.is("parenthesized_expression") ? body.children[0] : undefined;
  const value = only?.is("object") && body.text === `(${only.text})` ? only : body;
  // The lines of a template are data, so they keep their indentation.
  const isData = value.descendants().some((node) => isStringLiteral(node) && node.text.includes("\n"));
  const text = isData || startsLine(body) ? value.text : hang(value.text, indent);
  const followsArrow = file.text.slice(0, endBefore(body)).endsWith("=>");
  const block = `{${lines}\n${outer}${indent}return ${text}${end}\n${outer}}`;
  return [
    {
      start: followsArrow ? endBefore(body) : body.start,
      end: body.end,
      text: followsArrow ? ` ${block}` : block,
    },
  ];
}
