import { unwrap } from "./expressions";
import { perNode, type Node } from "./tree";

export const FUNCTION_TYPES = [
  "function_declaration",
  "function_expression",
  "arrow_function",
  "method_definition",
  "generator_function",
  "generator_function_declaration",
  "function_definition",
  "lambda",
];

const FUNCTIONS = new Set(FUNCTION_TYPES);

export function isFunction(node: Node): boolean {
  return FUNCTIONS.has(node.type);
}

export function enclosingFunction(node: Node): Node | undefined {
  return node.closest(isFunction);
}

export function isBlock(node: Node): boolean {
  return node.is("statement_block", "block", "root");
}

/** The nodes of some code, without what the functions nested in it hold. */
export function ownNodes(code: Node[]): Node[] {
  const found: Node[] = [];
  for (const node of code) node.descendants(isFunction, found);
  return found;
}

/** A function's statements, or the one expression of an arrow or a lambda. */
export function bodyOf(fn: Node): Node[] {
  return statementsOf(fn.child("body"));
}

/** What a body or an `else` holds, with or without braces. */
export function statementsOf(arm: Node | undefined): Node[] {
  const body = arm?.is("else_clause") ? arm.children.at(-1) : arm;
  return body ? (isBlock(body) ? body.children : [body]) : [];
}

/** The expressions of the `return` statements in some code. */
export function returnsIn(code: Node[]): Node[] {
  return ownNodes(code)
    .filter(({ type }) => type === "return_statement")
    .flatMap(({ children }) => children[0] ?? []);
}

export const returnedBy = perNode((fn): Node[] => {
  const body = fn.child("body");
  return body && !isBlock(body) ? [body] : returnsIn(bodyOf(fn));
});

export const yieldsOf = perNode((fn): Node[] =>
  ownNodes(bodyOf(fn))
    .filter((node) => node.is("yield", "yield_expression"))
    .flatMap(({ children }) => children),
);

export function isGenerator(fn: Node): boolean {
  return (
    fn.type.startsWith("generator") ||
    ownNodes(bodyOf(fn)).some((node) => node.is("yield", "yield_expression"))
  );
}

export function isAsync(fn: Node): boolean {
  const head = fn.file.text.slice(fn.start, (fn.child("name") ?? fn.children[0] ?? fn).start);
  return /\basync\b/.test(head);
}

/** The declared return type, without its colon or arrow. */
export function returnTypeOf(fn: Node): Node | undefined {
  const annotation = fn.child("return_type");
  return annotation?.is("type_annotation") ? annotation.children[0] : annotation;
}

/** The name that a function is declared under, or assigned to. */
export function nameNodeOf(fn: Node): Node | undefined {
  const holder = fn.closest((node) => unwrap(node) !== fn);
  const held = holder?.is("variable_declarator", "public_field_definition", "assignment", "pair");
  return (
    (held ? (holder?.child("name") ?? holder?.child("left") ?? holder?.child("key")) : undefined) ??
    fn.child("name")
  );
}

export interface Parameter {
  node: Node;
  /** An identifier, or what destructures the argument. */
  pattern: Node;
  type: Node | undefined;
  default: Node | undefined;
  /** `...rest` and `*args` are "rest"; `**kwargs` is "keywords". */
  gathers: "rest" | "keywords" | undefined;
}

/** Python's `*` and `/` markers are not parameters; `self` is one. */
export function parametersOf(fn: Node): Parameter[] {
  const single = fn.child("parameter");
  const nodes = single ? [single] : (fn.child("parameters")?.children ?? []);
  return nodes
    .filter((node) => !node.is("keyword_separator", "positional_separator"))
    .map((node) => {
      const target =
        node.child("pattern") ??
        node.child("name") ??
        (node.is("typed_parameter") ? node.children[0] : node) ??
        node;
      const annotation = node.child("type");
      const isKeywords = target.is("dictionary_splat_pattern");
      const gathers = isKeywords
        ? "keywords"
        : target.is("rest_pattern", "list_splat_pattern")
          ? "rest"
          : undefined;
      return {
        node,
        pattern: (gathers && target.children[0]) ?? target,
        type: annotation?.is("type_annotation") ? annotation.children[0] : annotation,
        default: node.child("value"),
        gathers,
      };
    });
}

/** Those that a caller fills: all but a method's own object. */
export function passedParametersOf(fn: Node): Parameter[] {
  return parametersOf(fn).filter(({ pattern }) => !["self", "cls"].includes(pattern.text));
}

/** The expressions of a Python definition's decorators. */
export function decoratorsOf(definition: Node): Node[] {
  const siblings = definition.parent?.is("decorated_definition") ? definition.parent.children : [];
  return siblings.flatMap((node) => (node.is("decorator") ? (node.children[0] ?? []) : []));
}

/** The statement that holds a node. */
export function statementOf(node: Node): Node {
  let statement = node;
  while (statement.parent && !isBlock(statement.parent) && !isCaseBody(statement))
    statement = statement.parent;
  return statement;
}

function isCaseBody(node: Node): boolean {
  return node.field === "body" && node.parent?.is("switch_case", "switch_default") === true;
}
