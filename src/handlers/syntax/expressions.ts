// Reads expressions the same way in all three languages.
import { perNode, type Node } from "./tree";

const WRAPPERS = new Set([
  "parenthesized_expression",
  "await_expression",
  "await",
  "as_expression",
  "satisfies_expression",
  "non_null_expression",
]);

/** The expression inside parentheses, `await` and casts. */
export function unwrap(node: Node): Node {
  const inner = node.is("type_assertion")
    ? node.children.at(-1)
    : WRAPPERS.has(node.type) && node.children[0];
  return inner ? unwrap(inner) : node;
}

/** The reverse of `unwrap`: the largest expression that has this one's value. */
export function outermost(node: Node): Node {
  return node.parent && unwrap(node.parent) === unwrap(node) ? outermost(node.parent) : node;
}

export function isName(node: Node): boolean {
  return node.is("identifier", "shorthand_property_identifier");
}

const MEMBERS = new Set(["member_expression", "attribute", "subscript_expression", "subscript", "call"]);

export interface Member {
  object: Node;
  /** Undefined for a computed key. */
  name: string | undefined;
}

/** `a.b`, `a["b"]`, `a[i]`, and Python's `a.get("b")`. */
export function asMember(node: Node): Member | undefined {
  if (!MEMBERS.has(node.type)) return undefined;
  const object = node.child("object") ?? node.child("value");
  if (object && node.is("member_expression", "attribute")) {
    return { object, name: (node.child("property") ?? node.child("attribute"))?.text };
  }
  const key = node.child("index") ?? node.child("subscript");
  if (object && key && node.is("subscript_expression", "subscript") && !key.is("slice")) {
    return { object, name: literalText(key) };
  }
  const call = node.is("call") ? asCall(node) : undefined;
  const name = call?.name === "get" && call.args[0] ? literalText(call.args[0]) : undefined;
  return call?.receiver && name && /^[\w-]+$/.test(name) ? { object: call.receiver, name } : undefined;
}

export interface Call {
  node: Node;
  callee: Node;
  /** The function's or the method's own name. Empty if it has none. */
  name: string;
  /** What a method is called on. */
  receiver: Node | undefined;
  /** The positional arguments. */
  args: Node[];
  /** Python's keyword arguments. */
  keywords: Entry[];
}

/** A call, or `new`. */
export function asCall(node: Node): Call | undefined {
  return CALLS.has(node.type) ? readCall(node) : undefined;
}

const CALLS = new Set(["call_expression", "call", "new_expression"]);

const readCall = perNode((node): Call | undefined => {
  const target = node.child("function") ?? node.child("constructor");
  if (!target) return undefined;
  const callee = unwrap(target);
  const member = callee.is("member_expression", "attribute") ? asMember(callee) : undefined;
  const list = node.child("arguments");
  // A tagged template and a lone generator stand where the list would.
  const all = list?.is("arguments", "argument_list") ? list.children : list ? [list] : [];
  return {
    node,
    callee,
    name: member?.name ?? (callee.is("identifier") ? callee.text : ""),
    receiver: member?.object,
    args: all.filter((argument) => !argument.is("keyword_argument", "dictionary_splat")),
    keywords: all.filter((argument) => argument.is("keyword_argument", "dictionary_splat")).map(toEntry),
  };
});

export interface Entry {
  node: Node;
  /** Undefined for a spread or a computed key. */
  key: string | undefined;
  /** The node of a key that is not plain text, which may still be a constant. */
  computedKey: Node | undefined;
  /** A method is its own value, as is a shorthand property. A spread's is what it spreads. */
  value: Node;
}

/** The entries of an object or a dictionary, or the keywords of a Python call. */
export function entriesOf(node: Node): Entry[] | undefined {
  if (node.is("object", "dictionary")) return entriesIn(node);
  return node.is("call") ? asCall(node)?.keywords : undefined;
}

const entriesIn = perNode((record) => record.children.map(toEntry));

/** The value under the first of these keys that the node has. */
export function entryValue(node: Node, ...keys: string[]): Node | undefined {
  const entries = entriesOf(unwrap(node)) ?? [];
  for (const wanted of keys) {
    const entry = entries.findLast(({ key }) => key === wanted);
    if (entry) return entry.value;
  }
  return undefined;
}

function toEntry(node: Node): Entry {
  if (node.is("spread_element", "dictionary_splat")) {
    return { node, key: undefined, computedKey: undefined, value: node.children[0] ?? node };
  }
  const keyNode = node.child("key") ?? node.child("name") ?? node;
  const isPlain = !keyNode.is("computed_property_name") && !node.parent?.is("dictionary");
  const key = literalText(keyNode) ?? (isPlain ? keyNode.text : undefined);
  const computedKey = keyNode.is("computed_property_name") ? keyNode.children[0] : keyNode;
  return {
    node,
    key,
    computedKey: key === undefined ? computedKey : undefined,
    value: node.child("value") ?? node,
  };
}

/** The elements of an array, list, tuple or set. */
export function elementsOf(node: Node): Node[] | undefined {
  return node.is("array", "list", "tuple", "set", "expression_list") ? node.children : undefined;
}

export function isStringLiteral(node: Node): boolean {
  return node.is("string", "template_string", "concatenated_string");
}

/** The expressions inside a template or an f-string. */
export function interpolationsOf(node: Node): Node[] {
  return node.children.flatMap((child) => {
    if (child.is("template_substitution", "interpolation")) return child.children[0] ?? [];
    return child.is("string") ? interpolationsOf(child) : [];
  });
}

/** The text of a string with nothing interpolated. Escapes stay as they are written. */
export function literalText(node: Node): string | undefined {
  if (!isStringLiteral(node) || interpolationsOf(node).length > 0) return undefined;
  if (node.is("concatenated_string")) return node.children.map(literalText).join("");
  const parts = node.children.filter((child) => !child.is("string_start", "string_end"));
  return parts.map(({ text }) => text).join("");
}

export interface Conditional {
  condition: Node;
  whenTrue: Node;
  whenFalse: Node;
}

/** `c ? a : b`, and `a if c else b`. */
export function asConditional(node: Node): Conditional | undefined {
  const [first, second, whenFalse] = node.children;
  if (!first || !second || !whenFalse) return undefined;
  if (node.is("ternary_expression")) return { condition: first, whenTrue: second, whenFalse };
  return node.is("conditional_expression") ? { condition: second, whenTrue: first, whenFalse } : undefined;
}

export interface Binary {
  left: Node;
  operator: string;
  right: Node;
}

/** Arithmetic, logic and comparisons of two operands. */
export function asBinary(node: Node): Binary | undefined {
  if (!node.is("binary_expression", "binary_operator", "boolean_operator", "comparison_operator"))
    return undefined;
  const [left, operator, right] = node.children;
  return left && operator && right && node.children.length === 3
    ? { left, operator: operator.type, right }
    : undefined;
}
