// What is put into a variable after it is set.
import { bindingOf, type Binding } from "../syntax/bindings";
import { asCall, asMember, outermost, type Call } from "../syntax/expressions";
import { perNode, type Node } from "../syntax/tree";
import { CALLS } from "./calls";

/** The call of a method on this name, such as `rows.push(row)` for `rows`. */
export function methodCallOn(name: Node): Call | undefined {
  const call = name.parent?.parent && asCall(name.parent.parent);
  return call?.receiver === name ? call : undefined;
}

export interface Change {
  node: Node;
  /** The way from the variable to where the values go. Undefined stands for a computed key or a new item. */
  keys: Array<string | undefined>;
  values: Node[];
}

/** What is put into a variable, or into a member of it, where its name is used. */
export function changeAt(target: Node, keys: Change["keys"] = []): Change | undefined {
  const { parent } = target;
  if (!parent) return undefined;
  const value = target.field === "left" && parent.type.includes("assignment") && parent.child("right");
  if (value) return keys.length > 0 ? { node: value, keys, values: [value] } : undefined;
  const call = methodCallOn(target);
  if (call && CALLS.gathers.test(call.name))
    return { node: call.node, keys: [...keys, undefined], values: call.args };
  if (call)
    return /^(setdefault|get)$/.test(call.name) ? changeAt(call.node, [...keys, undefined]) : undefined;
  if (parent.is("non_null_expression")) return changeAt(parent, keys);
  const member = asMember(parent);
  return member?.object === target ? changeAt(parent, [...keys, member.name]) : undefined;
}

const changesAt = perNode((name) => {
  const binding = bindingOf(name);
  // Every tool calls the methods of a shared client, and none of that is put into it.
  const isShared = binding?.scope.is("root");
  return (binding?.references ?? []).filter((use) =>
    isShared ? changeAt(use)?.keys.length === 1 : (methodCallOn(use) ?? changeAt(use)),
  );
});

/** The uses of a variable that may put something into it. */
export function changesTo({ definitions: [first] }: Binding): Node[] {
  return first ? changesAt(first.name) : [];
}

/** `rows = rows.concat(page)`, `rows = [...rows, ...page]` or `rows = rows + page`. */
export const addsToItself = (name: Node, value: Node): boolean =>
  /^(?:\[\s*(?:\.\.\.|\*))?(\w+)\s*(?:\.concat\(|[+,])/.exec(value.text)?.[1] === name.text;

const EMPTY =
  /^(\[\]|\{\}|(new )?(\w+\.)?(Map|Set|Array|list|dict|set|defaultdict|BytesIO|StringIO)(<.*>)?\(\w*\))$/;

export const startsEmpty = ({ definitions }: Binding): boolean =>
  definitions.some((it) => it.kind === "value" && EMPTY.test(it.value.text));

/** The calls that a variable is handed to as statements of their own, and that may fill it. */
export function handedOut({ references }: Binding): Array<{ call: Call; position: number }> {
  return references.flatMap((use) => {
    const call =
      use.parent?.is("arguments", "argument_list") && use.parent.parent && asCall(use.parent.parent);
    const mayFill =
      call &&
      outermost(call.node).parent?.is("expression_statement") &&
      !/log|print|console/i.test(call.callee.text) &&
      !CALLS.gathers.test(call.name);
    return mayFill ? { call, position: call.args.indexOf(use) } : [];
  });
}
