// Code that asks whether a text is too long. With the cut gone, it never is.
import { bindingOf } from "../syntax/bindings";
import { Refusal } from "../handler";
import { numberValue } from "../syntax/constants";
import { indentOf, removeStatement, replace, type Edit } from "../syntax/edits";
import {
  asBinary,
  asCall,
  asConditional,
  isName,
  literalText,
  outermost,
  unwrap,
} from "../syntax/expressions";
import { isBlock, ownNodes, statementsOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";

export interface LengthTest {
  node: Node;
  limit: Node;
  /** Its value for a text that is short enough. */
  whenShort: boolean;
}

const LENGTH = /^len\(.*\)$|\.length$|byteLength\(.*\)$/s;

export function asLengthTest(node: Node): LengthTest | undefined {
  const binary = asBinary(node);
  if (!binary || !/^[<>]=?$/.test(binary.operator)) return undefined;
  const isLength = (side: Node): boolean =>
    LENGTH.test(unwrap(side).text) || LENGTH.test(onlyValue(side)?.text ?? "");
  const isBelow = binary.operator.startsWith("<");
  if (isLength(binary.left)) return { node, limit: binary.right, whenShort: isBelow };
  return isLength(binary.right) ? { node, limit: binary.left, whenShort: !isBelow } : undefined;
}

function onlyValue(name: Node): Node | undefined {
  const [only, another] = bindingOf(name)?.definitions ?? [];
  return only?.kind === "value" && !another ? only.value : undefined;
}

export function hasLimit({ limit }: LengthTest, bound: Node | undefined): boolean {
  if (!bound) return false;
  const value = numberValue(limit);
  return (
    limit.text === bound.text.replace(/^-/, "") ||
    (value !== undefined && value === Math.abs(numberValue(bound) ?? NaN))
  );
}

/** Keeps only what runs for a short text. */
export function assumeShort({ node, whenShort }: LengthTest): Edit[] {
  const test = outermost(node);
  const flag = test.parent?.child("name") ?? test.parent?.child("left");
  const isFlag = flag && isName(flag) && onlyValue(flag) === test;
  return (isFlag ? (bindingOf(flag)?.references ?? []) : [test]).flatMap((use) =>
    assume(outermost(use), whenShort),
  );
}

function assume(test: Node, value: boolean): Edit[] {
  const holder = test.parent;
  if (!holder) return [];
  const conditional = asConditional(holder);
  if (conditional?.condition === test) {
    const kept = value ? conditional.whenTrue : conditional.whenFalse;
    return [(literalText(unwrap(kept)) === "" && dropOperand(holder)) || replace(holder, kept.text)];
  }
  if (test.field === "condition" && holder.is("if_statement")) return [foldIf(holder, value)];
  const constant = test.file.dialect.boolean(value);
  if (test.is("shorthand_property_identifier")) return [replace(test, `${test.text}: ${constant}`)];
  if (holder.is("pair", "keyword_argument")) return [replace(test, constant)];
  throw new Refusal(`the length test on line ${test.file.lineAt(test.start)} does more than guard the cut`);
}

/** Removes an expression that is appended to a text. */
export function dropOperand(operand: Node): Edit | undefined {
  const node = outermost(operand);
  const holder = node.parent;
  if (holder?.is("template_substitution", "interpolation")) return replace(holder, "");
  const sum = holder && asBinary(holder);
  return sum?.operator === "+" && sum.right === node
    ? replace({ start: sum.left.end, end: node.end }, "")
    : undefined;
}

function foldIf(statement: Node, value: boolean): Edit {
  const { file, parent } = statement;
  const [consequence, alternative] = [statement.child("consequence"), statement.child("alternative")];
  const kept = statementsOf(value ? consequence : alternative);
  const following = parent?.children.filter(({ start }) => start >= statement.end) ?? [];
  const unreachable = kept.at(-1)?.is("return_statement") ? following : [];
  const dropped = [...statementsOf(value ? alternative : consequence), ...unreachable];

  const isAlone = file.dialect.indentsBlocks && kept.length === 0 && parent?.children.length === 1;
  if (!parent || !isBlock(parent) || isAlone || alternative?.is("elif_clause") || !dropped.every(onlyCuts)) {
    throw new Refusal(`the length test on line ${file.lineAt(statement.start)} does more than guard the cut`);
  }
  const [first, last] = [kept[0], kept.at(-1)];
  if (!first || !last) return removeStatement(statement);
  if (
    kept.some((node) => node.descendants().some((it) => /string/.test(it.type) && it.text.includes("\n")))
  ) {
    throw new Refusal(`the text on line ${file.lineAt(first.start)} would change with its indentation`);
  }
  const code = file.text
    .slice(first.start, last.end)
    .replaceAll(`\n${indentOf(first)}`, `\n${indentOf(statement)}`);
  return replace({ start: statement.start, end: (unreachable.at(-1) ?? statement).end }, code);
}

const HARMLESS_CALLS =
  /^(slice|substring|substr|join|concat|push|append|len|str|String|int|floor|ceil|round|min|max|format|stringify|dumps|trim\w*|[lr]?strip|split\w*|rsplit|rfind|lastIndexOf|toLocaleString|toString|decode|print|log|debug|info|warn|warning|error|TextContent)$/;

/** A branch that also saves the text, or throws, must not be removed. */
function onlyCuts(statement: Node): boolean {
  return ownNodes([statement]).every((node) => {
    const call = asCall(node);
    return call
      ? HARMLESS_CALLS.test(call.name)
      : !/^(throw|raise|break|continue)_statement$/.test(node.type);
  });
}
