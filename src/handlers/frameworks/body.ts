// From the expression that a tool is given as its code to the code itself.
import { type Body, Refusal } from "../handler";
import { followFunction } from "../project/follow";
import { isPrivate, isRetyped } from "../routes/uses";
import { resolve, resolveFunction } from "../syntax/constants";
import { type Edit, replace } from "../syntax/edits";
import { asCall, asMember, isName, unwrap } from "../syntax/expressions";
import {
  bodyOf,
  isAsync,
  isFunction,
  parametersOf,
  passedParametersOf,
  returnedBy,
  returnTypeOf,
} from "../syntax/functions";
import type { Node } from "../syntax/tree";

export function ownBody(fn: Node, obstacle?: string): Body {
  return { kind: "own", fn, code: bodyOf(fn), results: returnedBy(fn), ...(obstacle && { obstacle }) };
}

/** The same code, which no rewrite may touch. */
export function blocked(body: Body, obstacle: string): Body {
  if (body.kind === "own") return { ...body, obstacle };
  return {
    ...body,
    forward() {
      throw new Refusal(obstacle);
    },
  };
}

/** `isAwaited`: the caller awaits the result, so a pass-through may be async whatever it calls. */
export function bodyFor(expression: Node, isAwaited = false): Body {
  const reference = withoutBind(expression);
  const fn = resolveFunction(reference);
  if (fn && (isPrivate(reference) || isSoleMethodUse(reference, fn))) return ownBody(fn);
  const wrapper = asCall(resolve(reference));
  const wrapped = wrapper?.args.map(resolveFunction).findLast((argument) => argument !== undefined);
  if (wrapper && wrapped && !isName(reference))
    return ownBody(wrapped, `its result goes through ${wrapper.name || "another function"}() first`);
  return { kind: "shared", reference, forward: () => forward(expression, reference, isAwaited) };
}

const MAX_CALLS_DEEP = 3;

/** What a tool returns in the end, where its code only passes on what the project's own functions return. */
export function resultsBehind(body: Body): Node[] {
  const behind = (callee: Node | undefined, depth: number): Node[] | undefined => {
    const fn = callee && depth > 0 ? followFunction(callee) : undefined;
    return fn && returnedBy(fn).flatMap((result) => resultOf(result, depth - 1));
  };
  const resultOf = (result: Node, depth: number): Node[] =>
    behind(asCall(resolve(result))?.callee, depth) ?? [result];
  return body.kind === "own"
    ? body.results.flatMap((result) => resultOf(result, MAX_CALLS_DEEP))
    : (behind(body.reference, MAX_CALLS_DEEP) ?? []);
}

function withoutBind(expression: Node): Node {
  const call = asCall(unwrap(expression));
  const isBound = call?.name === "bind" && call.args.length === 1 && call.receiver;
  return isBound && asMember(isBound)?.object.text === call.args[0]?.text ? isBound : unwrap(expression);
}

/** A method that is private, or in Python just a method, and that its class names once. */
function isSoleMethodUse(reference: Node, fn: Node): boolean {
  const member = asMember(reference);
  if (!member || !["this", "self"].includes(member.object.text)) return false;
  const uses = fn.file.nodesOfType("member_expression", "attribute");
  const isHidden = fn.file.isPython || /^(private\b|(async )?#)/.test(fn.text);
  return isHidden && uses.filter((node) => asMember(node)?.name === member.name).length === 1;
}

function forward(expression: Node, reference: Node, isAwaited: boolean): Edit[] {
  if (isFunction(reference) || (!isName(reference) && !reference.is("member_expression", "attribute")))
    throw new Refusal("its code is built at run time");
  const fn = followFunction(reference);
  if (!fn && !isAwaited) throw new Refusal("its code is out of sight");
  const key = expression.is("shorthand_property_identifier") ? `${expression.text}: ` : "";
  const text = reference.file.isPython ? lambdaFor(reference, fn) : arrowFor(reference, fn, isAwaited);
  return [replace(expression, key + text)];
}

function lambdaFor(reference: Node, fn: Node | undefined): string {
  // A lambda cannot await, and hides a coroutine function from code that tests for one.
  if (!fn || isAsync(fn)) throw new Refusal("its code is an async function that other code uses too");
  const parameters = passedParametersOf(fn);
  const isPlain =
    parameters.every((parameter) => !parameter.gathers && !parameter.default) &&
    !fn.child("parameters")?.text.includes("*");
  const names = isPlain ? parameters.map(({ pattern }) => pattern.text).join(", ") : "*args, **kwargs";
  return `lambda${names && ` ${names}`}: ${reference.text}(${names})`;
}

function arrowFor(reference: Node, fn: Node | undefined, isAwaited: boolean): string {
  const isTyped = reference.file.language === "typescript";
  const all = `Parameters<typeof ${reference.text}>`;
  const first = reference.text.startsWith("args") ? "input" : "args";
  // A declared type may ask for more arguments than the function names.
  const mayTakeMore = isTyped && isRetyped(reference);
  const parameters = fn && (!mayTakeMore || parametersOf(fn).length > 0) ? parametersOf(fn) : undefined;
  const seesTypes = fn?.file === reference.file && !fn.child("type_parameters");
  let declared = isTyped ? `...${first}: ${all}` : `${first}, ...rest`;
  let passed = isTyped ? `...${first}` : declared;
  if (parameters?.every(({ gathers, pattern }) => !gathers && pattern.text !== "this")) {
    const names = parameters.map(({ pattern }, position) =>
      pattern.is("identifier") && !reference.text.startsWith(pattern.text)
        ? pattern.text
        : position === 0
          ? first
          : `extra${position}`,
    );
    passed = names.join(", ");
    declared = parameters
      .map(({ node, type, default: fallback }, position) => {
        const mark = fallback || node.is("optional_parameter") ? "?" : "";
        const written = type && seesTypes ? type.text : `${all}[${position}]`;
        return `${names[position] ?? ""}${isTyped ? `${mark}: ${written}` : ""}`;
      })
      .join(", ");
    if (mayTakeMore && names.length === 1) {
      declared += `, ...rest: ${all} extends [unknown?, ...infer Rest] ? Rest : []`;
      passed += ", ...rest";
    }
  }
  const awaits = isAwaited || (fn && (isAsync(fn) || /^Promise\b/.test(returnTypeOf(fn)?.text ?? "")));
  const call = `${reference.text}(${passed})`;
  return awaits ? `async (${declared}) => await ${call}` : `(${declared}) => ${call}`;
}
