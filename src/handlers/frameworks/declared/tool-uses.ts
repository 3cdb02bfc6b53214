// Where a tool is used after it is made.
import { basename } from "node:path";
import { follow } from "../../project/follow";
import { isTestFrom } from "../../project/layout";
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

function isCalled(use: Node): boolean {
  const member = use.parent ? asMember(use.parent) : undefined;
  const callee = member?.object === use && RUNS_TOOL.test(member.name ?? "") ? use.parent : use;
  const call = callee?.parent ? asCall(callee.parent) : undefined;
  if (!call || call.callee !== callee) return false;
  return !MODEL_CALL.test(call.node.child("arguments")?.text ?? "");
}

export function callerObstacle(node: Node): string | undefined {
  const caller = variableOf(node) && usesOf(node).uses.find(isCalled);
  return caller && `line ${node.file.lineAt(caller.start)} calls it too, and would get pages`;
}

/** The same for a decorated function's callers in other files, tests apart. It reads them, so only a fix asks. */
export function farCallerObstacle(node: Node): string | undefined {
  const { file } = node;
  const name =
    node.is("decorated_definition") && node.parent === file.root ? variableOf(node)?.text : undefined;
  if (name === undefined) return undefined;
  const isTheTool = (use: Node): boolean => {
    const fn = follow(use);
    return fn.file.path === file.path && fn.child("name")?.text === name;
  };
  const caller = file.project
    .importersOf(file)
    .filter(({ path, text }) => text.includes(name) && !isTestFrom(file.path, path))
    .flatMap((other) => other.nodesOfType("identifier", "attribute"))
    .find((use) => isCalled(use) && isTheTool(use));
  return (
    caller &&
    `${basename(caller.file.path)}:${caller.file.lineAt(caller.start)} calls it too, and would get pages`
  );
}
