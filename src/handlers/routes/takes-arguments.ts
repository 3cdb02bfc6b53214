// Where no framework or caller in sight says how a function gets its arguments, what it does with them must.
import { follow, followFunction } from "../project/follow";
import { asCall, asMember } from "../syntax/expressions";
import { passedParametersOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { readsOf } from "./uses";

/** Whether the first parameter is the model's arguments: the schema parses it, or has all that is taken from it. */
export function takesArguments(fn: Node, schema: Node): boolean {
  const value = follow(schema);
  const taken = keysTaken(passedParametersOf(fn)[0]?.pattern, value);
  const keys = [value, ...(asCall(value)?.args ?? []).map((it) => follow(it))]
    .flatMap((it) => it.descendants())
    .filter((it) => it.field === "key" || it.is("shorthand_property_identifier"))
    .map(({ text }) => text.replace(/["']/g, ""));
  return taken.includes(PARSED) || (taken.length > 0 && taken.every((key) => keys.includes(key)));
}

const PARSED = "(all, by the schema)";

/** The keys that are read from a parameter, also in a function that it is passed on to. */
function keysTaken(parameter: Node | undefined, schema: Node, depth = 2): string[] {
  const keysOf = (pattern: Node): string[] => pattern.children.map((it) => (it.children[0] ?? it).text);
  if (parameter?.is("object_pattern")) return keysOf(parameter);
  return (parameter ? readsOf(parameter) : []).flatMap((read) => {
    const { parent } = read;
    const pattern = parent?.child("name");
    if (pattern?.is("object_pattern")) return keysOf(pattern);
    const call = parent?.parent ? asCall(parent.parent) : undefined;
    const position = call?.args.indexOf(read) ?? -1;
    if (call && position >= 0) {
      if (call.receiver && /^(safeP|p)arse/.test(call.name) && follow(call.receiver) === schema)
        return PARSED;
      const next = depth > 0 ? followFunction(call.callee) : undefined;
      return next ? keysTaken(passedParametersOf(next)[position]?.pattern, schema, depth - 1) : [];
    }
    // The first is Python's `args.get("key")`.
    return (call && asMember(call.node)?.name) ?? (parent && asMember(parent)?.name) ?? [];
  });
}
