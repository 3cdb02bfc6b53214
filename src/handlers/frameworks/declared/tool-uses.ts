// Where a file uses a tool after making it.
import { readsOf } from "../../routes/uses";
import { isClass } from "../../syntax/constants";
import { asCall, asMember, outermost } from "../../syntax/expressions";
import type { Node } from "../../syntax/tree";

/** The variable, function or class that stands for what `node` makes. */
export function variableOf(node: Node): Node | undefined {
  if (node.is("decorated_definition")) return node.child("definition")?.child("name");
  if (isClass(node) || node.is("function_definition")) return node.child("name");
  const holder = outermost(node).parent;
  const name = holder?.is("variable_declarator", "assignment")
    ? (holder.child("name") ?? holder.child("left"))
    : undefined;
  return name?.is("identifier") ? name : undefined;
}

/** The expressions that have the tool as their value, with the variables on the way. A class stands for its instances. */
export function usesOf(node: Node, variables: Node[] = []): { uses: Node[]; variables: Node[] } {
  const variable = variableOf(node);
  if (!variable || variables.some(({ text }) => text === variable.text))
    return { uses: [outermost(node)], variables };
  variables.push(variable);
  const uses = readsOf(variable).flatMap((read) => {
    const instance =
      isClass(node) && read.parent && asCall(read.parent)?.callee === read ? read.parent : read;
    return usesOf(instance, variables).uses;
  });
  return { uses, variables };
}

const RUNS_TOOL = /^(a?invoke|a?run|call|execute|func?|fn|coroutine|handler|_a?run)$/;
/** A hand-written loop that passes on the model's call is not another caller. */
const MODEL_CALL = /tool_?call|tool_?use|(tool|func(tion)?)_?args|\b(call|tc)\b/i;

export function callerObstacle(node: Node): string | undefined {
  if (!variableOf(node)) return undefined;
  const caller = usesOf(node).uses.find((use) => {
    const member = use.parent ? asMember(use.parent) : undefined;
    const callee = member?.object === use && RUNS_TOOL.test(member.name ?? "") ? use.parent : use;
    const call = callee?.parent ? asCall(callee.parent) : undefined;
    return (
      call !== undefined &&
      call.callee === callee &&
      !MODEL_CALL.test(call.node.child("arguments")?.text ?? "")
    );
  });
  return caller && `line ${node.file.lineAt(caller.start)} calls it too, and would get pages`;
}
