// Following a value into a function, and back out through its parameters.
import { follow, followFunction, memberOf } from "../project/follow";
import { bindingOf, type Definition } from "../syntax/bindings";
import { resolve } from "../syntax/constants";
import {
  asBinary,
  asCall,
  asConditional,
  asMember,
  elementsOf,
  entriesOf,
  literalText,
  isName,
  isStringLiteral,
  unwrap,
  type Call,
} from "../syntax/expressions";
import { enclosingFunction, isFunction, parametersOf, statementOf } from "../syntax/functions";
import { type Node } from "../syntax/tree";
import { CALLS } from "./calls";
import { changesTo } from "./changes";
import { inSeparateBranches, reachingDefinitions } from "./reaching";

/** The loop, or the callback of `forEach` and its like, in which `use` adds to a variable that outlives it. */
export function loopAround(use: Node): Node | undefined {
  const loop = use.closest((node) => {
    const host = isFunction(node) && node.parent?.parent ? asCall(node.parent.parent) : undefined;
    return host ? CALLS.iterates.test(host.name) : /^(for|for_in|while|do)_statement$/.test(node.type);
  });
  return bindingOf(use)?.definitions.some(({ name }) => !loop?.contains(name)) ? loop : undefined;
}

/** A call that is being followed. */
export interface Frame {
  call: Call;
  fn: Node;
  caller: Frame | undefined;
  /** The same for two frames that the same calls lead to. */
  id: string;
}

export function enter(call: Call, fn: Node, caller: Frame | undefined): Frame {
  return { call, fn, caller, id: `${caller?.id ?? ""} ${call.node.start}-${call.node.end}` };
}

/** The innermost is first. */
export function framesOf(frame: Frame | undefined): Frame[] {
  return frame ? [frame, ...framesOf(frame.caller)] : [];
}

/** The project's own function that an expression stands for, also where a followed call passes it or its owner in. */
export function functionIn(expression: Node, frame: Frame | undefined): Node | undefined {
  const own = followFunction(expression);
  if (own ?? !frame) return own;
  const member = asMember(expression);
  const start = member?.object ?? expression;
  const passed = resolveIn(start, frame);
  if (passed === resolve(start)) return undefined;
  const value = member ? memberOf(passed, member.name ?? "") : passed;
  return value && followFunction(value);
}

/** The functions that a callee may be, where it is picked from a table or by a test. None unless all are known. */
export function functionsBehind(callee: Node, frame: Frame | undefined): Node[] {
  const isPicked = isName(callee) || (asMember(callee) !== undefined && asMember(callee)?.name === undefined);
  const values = isPicked ? choicesOf(callee, frame, MAX_CHOICES_DEEP) : [];
  return values.every(isFunction) ? [...new Set(values)] : [];
}

const MAX_CHOICES_DEEP = 8;

function choicesOf(expression: Node, frame: Frame | undefined, depth: number): Node[] {
  const node = follow(expression);
  if (depth === 0) return [node];
  const inner = (it: Node): Node[] => choicesOf(it, frame, depth - 1);
  const conditional = asConditional(node);
  if (conditional) return [conditional.whenTrue, conditional.whenFalse].flatMap(inner);
  const definitions = bindingOf(node)?.definitions.filter(({ kind }) => kind !== "empty") ?? [];
  const values = definitions.flatMap((it) => (it.kind === "value" && it.fields.length === 0 ? it.value : []));
  if (values.length > 1 && values.length === definitions.length) return values.flatMap(inner);

  const lookUp = asCall(node)?.name === "get" ? asCall(node) : undefined;
  const table = lookUp?.receiver ?? asMember(node)?.object;
  const index = lookUp?.args[0] ?? node.child("index") ?? node.child("subscript");
  if (!table || !index) return [node];
  const key = literalText(resolveIn(index, frame));
  return inner(table).flatMap((holder) => {
    const rows = asCall(holder)
      ? undefined
      : entriesOf(holder)?.filter((it) => key === undefined || it.key === key);
    return (rows?.map(({ value }) => value) ?? elementsOf(holder))?.flatMap(inner) ?? holder;
  });
}

export interface Framed {
  node: Node;
  frame: Frame | undefined;
}

/** What a followed call gives this parameter. Undefined if its function is not being followed. */
export function argumentFor(
  parameter: Extract<Definition, { kind: "parameter" }>,
  frame: Frame | undefined,
): Framed | null | undefined {
  let own = frame;
  while (own && own.fn !== parameter.fn) own = own.caller;
  if (!own) return undefined;
  const parameters = parametersOf(own.fn);
  const skipsSelf = own.call.receiver && ["self", "cls"].includes(parameters[0]?.pattern.text ?? "");
  if (skipsSelf && parameter.position === 0) return null;
  const { args, keywords } = own.call;
  const node =
    keywords.find(({ key }) => key === parameter.name.text)?.value ??
    args[parameter.position - (skipsSelf ? 1 : 0)] ??
    args.find((it) => it.is("spread_element", "list_splat")) ??
    keywords.find(({ key }) => key === undefined)?.value ??
    parameters[parameter.position]?.default;
  return node ? { node, frame: own.caller } : null;
}

/** Like `resolve`, and through the parameters of followed calls too. */
export function resolveIn(expression: Node, frame: Frame | undefined): Node {
  const node = resolve(expression);
  const [only, another] = bindingOf(node)?.definitions ?? [];
  const argument =
    only?.kind === "parameter" && !another && only.fields.length === 0 && argumentFor(only, frame);
  return argument ? resolveIn(argument.node, argument.frame) : node;
}

const MAX_DEPTH = 3;

/** An expression and all that goes into it: what its variables are set to, and what is done to them. */
export function ingredientsOf(
  node: Node,
  frame: Frame | undefined,
  depth = MAX_DEPTH,
  seen = new Set<Node>(),
): Framed[] {
  if (seen.has(node)) return [];
  seen.add(node);
  const names = depth > 0 ? node.descendants().filter(isName) : [];
  const inner = names.flatMap((name): Framed[] => {
    const binding = bindingOf(name);
    // A shared client is used by every tool, so how it was set up says nothing here.
    if (!binding || (binding.scope.is("root") && name.field === "object")) return [];
    const set = reachingDefinitions(name, binding).flatMap((definition): Framed[] => {
      if (definition.kind === "parameter") return [argumentFor(definition, frame) ?? []].flat();
      return "value" in definition && definition.kind !== "declaration"
        ? [{ node: definition.value, frame }]
        : [];
    });
    const changed = changesTo(binding).filter(
      (use) =>
        use.start < name.start &&
        enclosingFunction(use) === enclosingFunction(name) &&
        !inSeparateBranches(use, name),
    );
    return [...set, ...changed.map((use) => ({ node: statementOf(use), frame }))];
  });
  // Passing an argument on is no step away from the value.
  const depthOf = (part: Framed): number => (part.frame === frame ? depth - 1 : depth);
  return [
    { node, frame },
    ...inner.flatMap((part) => ingredientsOf(part.node, part.frame, depthOf(part), seen)),
  ];
}

export function ingredientText(node: Node, frame: Frame | undefined): string {
  return ingredientsOf(node, frame)
    .map((part) => part.node.text)
    .join("\n");
}

/** Whether the model's own arguments go into this value. */
export function comesFromCaller(node: Node, frame: Frame | undefined): boolean {
  return ingredientsOf(node, frame).some((part) =>
    part.node.descendants().some((name) => {
      if (/^(input|args|arguments|params)$/.test(name.text)) return true;
      if (["self", "cls"].includes(name.text)) return false;
      const definitions = bindingOf(name)?.definitions ?? [];
      return definitions.some((it) => it.kind === "parameter" && argumentFor(it, part.frame) === undefined);
    }),
  );
}

/** A string as far as it is known, with `{expression}` for the parts that are not. */
export function spell(expression: Node, frame: Frame | undefined, steps = 8): string {
  const node = follow(expression);
  if (steps === 0) return `{${node.text}}`;
  const [only] = bindingOf(node)?.definitions ?? [];
  const argument = only?.kind === "parameter" && only.fields.length === 0 && argumentFor(only, frame);
  if (argument) return spell(argument.node, argument.frame, steps - 1);
  const inner = (part: Node): string => spell(part, frame, steps - 1);
  if (isStringLiteral(node)) {
    return node.children
      .filter((part) => !part.is("string_start", "string_end"))
      .map((part) => {
        const value = part.is("template_substitution", "interpolation") ? part.children[0] : undefined;
        return value ? inner(value) : part.is("string") ? inner(part) : part.text;
      })
      .join("");
  }
  const sum = asBinary(node);
  if (sum?.operator === "+") return inner(sum.left) + inner(sum.right);
  const call = asCall(node);
  if (call && /^(toString|[lr]?strip)$/.test(call.name) && call.receiver) return inner(call.receiver);
  if (call && /^(URL|urljoin|Request)$/.test(call.name) && call.args[0])
    return inner(call.args[call.name === "urljoin" ? 1 : 0] ?? call.args[0]);
  return `{${unwrap(expression).text.replace(/[{}?]/g, "")}}`;
}
