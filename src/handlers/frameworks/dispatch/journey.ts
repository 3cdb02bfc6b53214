// Follows a result forwards, from the dispatch to the message that takes it to the model.
import type { ResultShape } from "../../handler";
import { bindingOf } from "../../syntax/bindings";
import { resolveFunction, stringValue } from "../../syntax/constants";
import { asBinary, asCall, asConditional, type Call, entryValue, outermost } from "../../syntax/expressions";
import { enclosingFunction, isFunction, nameNodeOf, passedParametersOf } from "../../syntax/functions";
import { type Node, perNode } from "../../syntax/tree";
import { callsIn } from "../declared/declaration";
import { keyAbove } from "./definitions";
import { callHandlersIn } from "./mcp";

export interface Journey {
  shape: ResultShape;
  /** The expressions that change the result on its way. Serialising it is not a change. */
  afterwards: Node[];
  escapesAscii?: boolean;
}

const MAX_STEPS = 32;
/** The results of one dispatch soon meet, so the rest of their way is followed once. */
const known = new WeakMap<Node, Journey | undefined>();

/** Whether this is the content of a message or block that answers a tool call. */
export function isDelivered(node: Node): boolean {
  const key = keyAbove(node) ?? (node.is("shorthand_property_identifier") ? node.text : "");
  if (!["content", "output", "response", "result"].includes(key)) return false;
  const holder = holderOf(node);
  if (!holder) return false;
  const text = (name: string): string => stringValue(entryValue(holder, name) ?? holder) ?? "";
  if (key === "result") return keyAbove(holder) === "response" && isDelivered(holder);
  if (key === "response") {
    return /function_?response/i.test(
      keyAbove(holder) ?? asCall(holder)?.name ?? assignedTo(holder)?.text ?? "",
    );
  }
  return (
    ["tool_result", "function_call_output"].includes(text("type")) ||
    ["tool", "function"].includes(text("role")) ||
    /\b(tool_call_id|tool_use_id)\b/.test(holder.text)
  );
}

function holderOf(value: Node): Node | undefined {
  const entry = value.is("shorthand_property_identifier") ? value : outermost(value).parent;
  return (entry?.is("keyword_argument") ? entry.parent?.parent : entry?.parent) ?? undefined;
}

export function isSerialiser(node: Node): boolean {
  return /^(JSON\.stringify|\w*json\.dumps)$/.test(asCall(node)?.callee.text ?? "");
}

export function isStringifier(node: Node): boolean {
  return isSerialiser(node) || ["str", "String"].includes(asCall(node)?.callee.text ?? "");
}

/** Undefined when the value cannot be followed to the model within this file. */
export function journeyOf(start: Node): Journey | undefined {
  const follow = (from: Node, steps: number): Journey | undefined => {
    const node = outermost(from);
    if (known.has(node) || steps === 0) return known.get(node);
    known.set(node, undefined);
    const journey =
      arrival(node) ?? merge(stepsFrom(node).map((step) => take(step, follow(step.to, steps - 1))));
    known.set(node, journey);
    return journey;
  };
  return follow(start, MAX_STEPS);
}

function arrival(node: Node): Journey | undefined {
  const { file } = node;
  if (isDelivered(node)) {
    const key = keyAbove(node) ?? node.text;
    return { shape: key === "result" ? "json" : key === "response" ? "own" : "text", afterwards: [] };
  }
  const fn = returnedFrom(node);
  if (!fn || !callHandlersIn(file).includes(fn)) return undefined;
  const isEnvelope = !file.isPython || /CallToolResult/.test(fn.child("return_type")?.text ?? "");
  return {
    shape: isEnvelope || asCall(node)?.name === "CallToolResult" ? "envelope" : "blocks",
    afterwards: [],
  };
}

interface Step {
  to: Node;
  /** What the value must be for this step, when the step does not simply pass it on. */
  needs?: ResultShape;
  isChange?: boolean;
}

function take({ to, needs, isChange }: Step, rest: Journey | undefined): Journey | undefined {
  return (
    rest && {
      shape: needs ?? rest.shape,
      afterwards: isChange ? [to, ...rest.afterwards] : rest.afterwards,
      escapesAscii: rest.escapesAscii === true || escapesAscii(to),
    }
  );
}

function escapesAscii(node: Node): boolean {
  const isDumps = /^(?!orjson)\w*json\.dumps$/.test(asCall(node)?.callee.text ?? "");
  return isDumps && entryValue(node, "ensure_ascii")?.text !== "False";
}

/** `typeof x === "string" ? x : JSON.stringify(x)` takes any JSON value. */
function merge(ways: Array<Journey | undefined>): Journey | undefined {
  const arrived = ways.filter((way) => way !== undefined);
  const shapes = new Set(arrived.map(({ shape }) => shape));
  const [first] = shapes;
  if (!first) return undefined;
  const shape = shapes.size === 1 ? first : shapes.has("json") && !shapes.has("own") ? "json" : "own";
  const afterwards = [...new Set(arrived.flatMap((way) => way.afterwards))];
  return { shape, afterwards, escapesAscii: arrived.some((way) => way.escapesAscii) };
}

function stepsFrom(node: Node): Step[] {
  const { parent } = node;
  if (!parent) return [];
  const fn = returnedFrom(node);
  if (fn) return callsOf(fn).map((to) => ({ to }));
  const variable = assignedTo(node);
  if (variable) return readsAfter(variable, node.end).map((to) => ({ to }));

  const key = keyAbove(node) ?? (node.is("shorthand_property_identifier") ? node.text : undefined);
  if (key !== undefined) {
    const to = holderOf(node);
    const needs =
      key === "text" ? "text" : key === "content" && callHandlersIn(node.file)[0] ? "blocks" : "json";
    return to ? [{ to, needs }] : [];
  }
  if (parent.is("arguments", "argument_list")) return stepsAsArgument(node, parent);
  if (parent.is("array", "list")) return [{ to: parent, needs: "own" }];
  if (parent.is("template_substitution", "interpolation") && parent.parent)
    return [{ to: parent.parent, needs: "own", isChange: true }];
  const conditional = asConditional(parent);
  if (conditional) return conditional.condition === node ? [] : [{ to: parent }];
  const operator = asBinary(parent)?.operator ?? "";
  if (["??", "||", "or"].includes(operator)) return [{ to: parent }];
  if (operator === "+") return [{ to: parent, needs: "own", isChange: true }];
  if (node.field !== "object" && !(node.field === "value" && parent.is("subscript"))) return [];
  if (parent.child("property")?.text === "length") return [];
  const isMethod = parent.field === "function" && parent.parent;
  return [{ to: isMethod || parent, needs: "own", isChange: true }];
}

function stepsAsArgument(node: Node, list: Node): Step[] {
  const call = list.parent && asCall(list.parent);
  if (!call || ["len", "isinstance"].includes(call.name)) return [];
  if (isStringifier(call.node)) return [{ to: call.node, needs: "json" }];
  if (/^(paginate|paginate_?list|resolve)$/i.test(call.name)) return [{ to: call.node }];
  const fn = resolveFunction(call.callee);
  const parameters = fn ? passedParametersOf(fn) : [];
  const parameter = parameters[call.args.indexOf(node)]?.pattern;
  if (!parameter) return [{ to: call.node, needs: "own", isChange: true }];
  return readsAfter(parameter, 0).map((to) => ({ to }));
}

function returnedFrom(node: Node): Node | undefined {
  const { parent, field } = node;
  const isReturned = parent && (parent.is("return_statement") || (isFunction(parent) && field === "body"));
  return isReturned ? enclosingFunction(node) : undefined;
}

/** The variable that this expression is the new value of. */
export function assignedTo(value: Node): Node | undefined {
  const { parent } = value;
  if (!parent?.is("variable_declarator", "assignment", "assignment_expression")) return undefined;
  const target = parent.child("left") ?? parent.child("name");
  return target?.is("identifier") && parent.children.at(-1) === value ? target : undefined;
}

export function readsAfter(variable: Node, offset: number): Node[] {
  return bindingOf(variable)?.references.filter(({ start }) => start >= offset) ?? [];
}

/** The calls of a function or a method in its own file. */
export function callsOf(fn: Node): Node[] {
  const holder = outermost(fn).parent;
  if (holder && outermost(fn).field === "function") return [holder];
  const name = nameNodeOf(fn)?.text;
  const calls = (name && callsByName(fn.file.root).get(name)) || [];
  return calls.filter(({ callee }) => resolveFunction(callee) === fn).map(({ node }) => node);
}

const callsByName = perNode(({ file }) => {
  const byName = new Map<string, Call[]>();
  for (const call of callsIn(file)) {
    if (!byName.get(call.name)?.push(call)) byName.set(call.name, [call]);
  }
  return byName;
});

/** A cut after the dispatch would take the end off every page. */
export function isCut(node: Node): boolean {
  const name = asCall(node)?.name ?? "";
  return (
    node.child("subscript")?.is("slice") === true ||
    /^(slice|substring|substr|shorten)$|trunc|^(clip|cap|limit|clamp)($|_|[A-Z])/.test(name)
  );
}
