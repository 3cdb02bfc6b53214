// How a branch hands over its result: it returns it, assigns it, or builds the tool's message itself.
import { bindingOf } from "../../syntax/bindings";
import { asCall, asMember, entriesOf, isName, unwrap } from "../../syntax/expressions";
import { isBlock, ownNodes, returnsIn, statementOf } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";
import type { Branch } from "./branches";
import { assignedTo, isDelivered, isStringifier, journeyOf, readsAfter } from "./journey";

export type Outlet = { results: Node[] } & (
  | { kind: "return" | "expression" }
  | { kind: "assign"; variable: Node }
  /** `slot` is the part of the statement that has the first result's value. */
  | { kind: "deliver"; statement: Node; slot: Node | undefined }
);

export function outletOf({ kind, code, head }: Pick<Branch, "kind" | "code" | "head">): Outlet | undefined {
  if (kind === "conditional") return { kind: "expression", results: code };
  const nodes = ownNodes(code);
  const contents = nodes.filter(isContent);
  if (contents[0]) {
    const origins = contents.map((content) => originOf(content, code));
    const statement = statementOf(contents[0]);
    const results = [...new Set(origins.flatMap((origin) => origin.results))];
    return { kind: "deliver", statement, slot: origins[0]?.slot, results };
  }

  const returned = returnsIn(code);
  const end = Math.max(head.end, code.at(-1)?.end ?? 0);
  const values = nodes.filter((node) => {
    const variable = assignedTo(node);
    return variable && readsAfter(variable, end).length > 0 && !node.is("true", "false");
  });
  const value =
    values.findLast((node) => readsAfter(assignedTo(node) ?? node, end).some((read) => journeyOf(read))) ??
    (returned.length > 0
      ? undefined
      : values.findLast((node) => RESULT_NAME.test(assignedTo(node)?.text ?? "")));
  const variable = value && assignedTo(value);
  const endsInReturn = returned.some((node) => node.parent === code.at(-1));
  if (!variable || endsInReturn) return returned[0] && { kind: "return", results: returned };
  const assigned = values.filter((node) => assignedTo(node)?.text === variable.text);
  return { kind: "assign", variable, results: [...lastOf(assigned), ...additionsTo(variable, code)] };
}

/** Without the values that a later statement of the same block replaces. */
function lastOf(values: Node[]): Node[] {
  const blocks = values.map((value) => statementOf(value).parent);
  return values.filter((_, index) => !blocks.slice(index + 1).includes(blocks[index] ?? null));
}

/** What `+=`, `append` and `push` add to a variable in some code. */
export function additionsTo(variable: Node, code: Node[]): Node[] {
  return ownNodes(code).flatMap((node) => {
    const call = asCall(node);
    if (call?.receiver?.text === variable.text && /^(append|extend|push|update)$/.test(call.name))
      return call.args;
    const left = node.type.includes("assignment") ? node.child("left") : undefined;
    const target = node.type.startsWith("augmented") ? left : left && asMember(left)?.object;
    return (target?.text === variable.text && node.child("right")) || [];
  });
}

const RESULT_NAME = /res(ult|p|ponse)?$|result|out(put)?$|content|observation|text$|data$/i;

/** The innermost part of a tool's message: `result` in `response: {result}`. */
export function isContent(node: Node): boolean {
  const isValue = node.field === "value" || node.is("shorthand_property_identifier");
  const holdsMore = (): boolean => entriesOf(unwrap(node))?.some(({ value }) => isDelivered(value)) === true;
  return isValue && isDelivered(node) && !holdsMore();
}

/** Goes back from a message's content, through variables of the branch, to what was put into them. */
function originOf(content: Node, code: Node[]): { results: Node[]; slot: Node | undefined } {
  const node = unwrap(content);
  const inner = isStringifier(node) ? asCall(node)?.args[0] : node;
  const definitions = (inner && isName(inner) ? bindingOf(inner)?.definitions : undefined) ?? [];
  const own = definitions.filter(
    ({ kind, name }) => kind !== "empty" && code.some((it) => it.contains(name)),
  );
  const values = own.flatMap((it) => (it.kind === "value" && it.fields.length === 0 ? it.value : []));
  return inner && values.length > 0 && values.length === own.length && additionsTo(inner, code).length === 0
    ? { results: lastOf(values), slot: inner }
    : { results: [content], slot: content };
}

/** The statements that work out a message's content, where there is no dispatch. */
export function codeAround(content: Node): Node[] {
  const node = unwrap(content);
  const inner = (isStringifier(node) ? asCall(node)?.args[0] : undefined) ?? node;
  const definitionsOf = (name: Node): Node[] => bindingOf(name)?.definitions.map((it) => it.name) ?? [];
  const isBeside = (name: Node): boolean => statementOf(name).parent === statementOf(content).parent;
  const parts = [
    content,
    ...definitionsOf(inner),
    ...inner.descendants().flatMap(definitionsOf).filter(isBeside),
  ];
  const block = content.closest((it) => isBlock(it) && parts.every((part) => it.contains(part)));
  const held = block?.children.filter((it) => parts.some((part) => it.contains(part))) ?? [];
  const [first, last] = [held[0], held.at(-1)];
  if (!block || !first || !last) return [];
  return block.children.filter(({ start }) => start >= first.start && start <= last.start);
}
