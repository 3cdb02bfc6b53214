// Who else sees a declaration, which decides whether it may be edited.
import { PAGE_PARAMETER, READER_TOOL, Refusal } from "../handler";
import { follow } from "../project/follow";
import { bindingOf } from "../syntax/bindings";
import { asCall, asMember, isName, literalText, outermost, unwrap } from "../syntax/expressions";
import { enclosingFunction, returnTypeOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";

export function isExported(name: Node): boolean {
  if (name.file.dialect.declaresByAssigning) {
    const all = name.file.nodesOfType("assignment").find((node) => node.child("left")?.text === "__all__");
    return all?.descendants().some((node) => literalText(node) === name.text) ?? false;
  }
  return (bindingOf(name)?.definitions ?? []).some(({ name: { parent } }) =>
    (parent?.is("variable_declarator") ? parent.parent : parent)?.parent?.is("export_statement"),
  );
}

/** Where a name's value is read. `typeof x` in a type does not read it. */
export function readsOf(name: Node): Node[] {
  const references = bindingOf(name)?.references ?? [];
  return references.filter((node) => !node.is("type_identifier") && !node.parent?.is("type_query"));
}

/** Whether every variable on the way from this expression to its value is read here alone. */
export function isPrivate(expression: Node, seen = new Set<Node>()): boolean {
  const node = unwrap(expression);
  if (seen.has(node) || asMember(node)) return false;
  if (!isName(node)) return true;
  if (isExported(node) || readsOf(node).length > 1) return false;
  return (bindingOf(node)?.definitions ?? []).every((definition) =>
    definition.kind === "value"
      ? isPrivate(definition.value, seen.add(node))
      : definition.kind === "declaration",
  );
}

/** Whether an annotation or a cast hides the type that the value has by itself. */
export function isRetyped(expression: Node): boolean {
  const node = unwrap(expression);
  const isCast = (it: Node): boolean => it !== unwrap(it) && !it.text.endsWith(" as const");
  const owner = asMember(node)?.object;
  const value = follow(node);
  const declared = owner !== undefined || value.file !== node.file ? outermost(value) : undefined;
  return (
    isCast(expression) ||
    (owner !== undefined && isRetyped(owner)) ||
    (declared !== undefined && value !== node && (isCast(declared) || !!declared.parent?.child("type"))) ||
    (bindingOf(node)?.definitions ?? []).some(
      (it) => it.name.parent?.child("type") !== undefined || (it.kind === "value" && isCast(it.value)),
    )
  );
}

/** The reads of an object that take all of its keys along: everything but `x.key` and `const { key } = x`. */
export function wholesaleReads(name: Node): Node[] {
  return readsOf(name).filter((reference) => {
    const node = outermost(reference);
    const holder = node.parent;
    if (!holder) return false;
    if (asMember(holder)?.object === node) {
      const method = holder.parent && asCall(holder.parent);
      return method?.callee === holder && method.name !== "get";
    }
    const pattern = node.field === "value" ? holder.child("name") : undefined;
    return !pattern?.is("object_pattern") || pattern.children.some((child) => child.is("rest_pattern"));
  });
}

export function requireFreeName(code: Node, name = PAGE_PARAMETER): void {
  if (code.descendants().some((node) => node.children.length === 0 && node.text === name))
    throw new Refusal(`it already uses the name ${name}`);
}

/** Refuses an object or a Map whose declared type names its keys, since the reader's would not be among them. */
export function requireOpenKeys(table: Node): void {
  const { text } = table.file;
  const holder = outermost(table.is("array") ? (table.parent?.parent ?? table) : table);
  const fn = holder.parent?.is("return_statement", "arrow_function") ? enclosingFunction(holder) : undefined;
  const declared = (fn ? returnTypeOf(fn) : holder.parent?.child("type"))?.text ?? "";
  const types = `${declared} ${text.slice(table.end, holder.end)}${text.slice(holder.start, table.start)}`;
  const isTyped =
    table.file.language === "typescript" && types.replace(/as const|new Map|[\s()]/g, "") !== "";
  if (isTyped && !/((Record|Map)<|\[\w+:)\s*string\b|\bToolSet\b/.test(types))
    throw new Refusal(`the type of its dictionary does not allow the name ${READER_TOOL}`);
}
