// Follows names to their values, within one file. project/follow.ts goes on into others.
import { bindingOf } from "./bindings";
import { asBinary, asCall, asMember, entryValue, isName, literalText, unwrap } from "./expressions";
import { bodyOf, isFunction } from "./functions";
import { perNode, type Node } from "./tree";

const MAX_STEPS = 12;

/**
 * What an expression stands for: through variables that are set once, members of objects, enums and classes, and
 * `this` or `self`. Gives the expression itself, unwrapped, when it leads nowhere.
 */
export function resolve(expression: Node, steps = MAX_STEPS): Node {
  const node = unwrap(expression);
  const next =
    steps > 0
      ? isName(node) || node.is("type_identifier")
        ? variableValue(node)
        : memberValue(node, steps - 1)
      : undefined;
  return next ? resolve(next, steps - 1) : node;
}

function variableValue(name: Node): Node | undefined {
  const definitions = bindingOf(name)?.definitions.filter(({ kind }) => kind !== "empty");
  const only = definitions?.length === 1 ? definitions[0] : undefined;
  if (only?.kind === "declaration") return only.value;
  return only?.kind === "value" && only.fields.length === 0 ? only.value : undefined;
}

function memberValue(node: Node, steps: number): Node | undefined {
  const member = asMember(node);
  if (!member?.name) return undefined;
  const isOwn = ["this", "self", "cls"].includes(member.object.text);
  const owner = isOwn ? node.closest(isClass) : resolve(member.object, steps);
  if (!owner) return undefined;
  if (owner.is("object", "dictionary")) return entryValue(owner, member.name);
  // The `.value` of a Python enum member.
  if (member.name === "value" && owner.is("string")) return owner;
  const instanceOf = asCall(owner)?.callee;
  return classMember(instanceOf ? resolve(instanceOf, steps) : owner, member.name);
}

export function isClass(node: Node): boolean {
  return node.is("class", "class_declaration", "abstract_class_declaration", "class_definition");
}

/** A method, or the value of a field, of a class or an enum. A field that a method sets once counts too. */
export function classMember(owner: Node, name: string): Node | undefined {
  if (!isClass(owner) && !owner.is("enum_declaration")) return undefined;
  const { declared, assigned } = membersOf(owner);
  const member = declared.get(name);
  const value = member && (isFunction(member) ? member : (member.child("value") ?? member.child("right")));
  const [only, another] = assigned.get(name) ?? [];
  return value ?? (another ? undefined : only?.child("right"));
}

/** What a class's body declares under this name. */
export const declaredMember = (owner: Node, name: string): Node | undefined =>
  membersOf(owner).declared.get(name);

/** By name, since each of a client's many methods is looked up by some tool. */
const membersOf = perNode((owner) => {
  const [declared, assigned] = [new Map<string, Node>(), new Map<string, Node[]>()];
  for (const node of owner.child("body")?.children ?? []) {
    const member =
      node.child("definition") ?? (node.is("expression_statement") ? node.children[0] : node) ?? node;
    const name = (member.child("name") ?? member.child("left"))?.text;
    if (name !== undefined && !declared.has(name) && !member.is("method_signature"))
      declared.set(name, member);
    for (const {
      children: [statement],
    } of isFunction(member) ? bodyOf(member) : []) {
      if (!statement?.is("assignment", "assignment_expression")) continue;
      const field = /^(?:this|self)\.(.+)/.exec(statement.child("left")?.text ?? "")?.[1];
      if (field) assigned.set(field, [...(assigned.get(field) ?? []), statement]);
    }
  }
  return { declared, assigned };
});

export function resolveFunction(expression: Node): Node | undefined {
  const node = resolve(expression);
  return isFunction(node) ? node : undefined;
}

export function stringValue(expression: Node): string | undefined {
  return literalText(resolve(expression));
}

export function numberValue(expression: Node, steps = MAX_STEPS): number | undefined {
  const node = resolve(expression);
  if (node.is("number", "integer", "float")) return Number(node.text.replaceAll("_", ""));
  if (steps === 0) return undefined;
  const last = node.children.at(-1);
  if (node.is("unary_expression", "unary_operator") && node.text.startsWith("-") && last) {
    const value = numberValue(last, steps - 1);
    return value && -value;
  }
  const binary = asBinary(node);
  const [left, right] = binary
    ? [numberValue(binary.left, steps - 1), numberValue(binary.right, steps - 1)]
    : [];
  if (left === undefined || right === undefined) return undefined;
  return { "*": left * right, "+": left + right, "-": left - right, "/": left / right, "//": left / right }[
    binary?.operator ?? ""
  ];
}

export interface Import {
  module: string;
  /** What is taken from the module: "tool" for `tool`, for `ai.tool`, and for `tool as defineTool`. */
  name: string;
}

/** Where a name, or a member of one, is imported from. */
export function importOf(expression: Node): Import | undefined {
  const node = unwrap(expression);
  const member = node.is("member_expression", "attribute") ? asMember(node) : undefined;
  if (member) {
    const owner = importOf(member.object);
    return owner && member.name ? { module: owner.module, name: member.name } : undefined;
  }
  const definition = bindingOf(node)?.definitions.find(({ kind }) => kind === "import");
  return definition?.kind === "import" ? { module: definition.module, name: definition.imported } : undefined;
}
