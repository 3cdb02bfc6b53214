// A handler that fills a parameter, as in `response.appendLine(text)`, instead of returning its result.
import { bindingOf } from "../syntax/bindings";
import { asCall, asConditional, type Call } from "../syntax/expressions";
import { isFunction, parametersOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { wordsOf } from "./calls";
import { methodCallOn } from "./changes";
import { enter, framesOf, functionIn, type Frame } from "./frames";

export interface Write {
  call: Call;
  frame: Frame | undefined;
  /** It adds its arguments, a browser's whole record of a page, or something else that the builder fetches later. */
  adds: "arguments" | "page" | "other";
}

const BUILDER = /^_?(res|resp|response|reply|builder|(response|result)_?builder)$/i;
const ADDS_ARGUMENTS = /^(append|add|write|send|push|text|json|end)\b|^set (text|result|content|body|data)$/;
const PAGE_RECORD = /\binclude (\w+ )?(snapshot|console|requests|logs)\b/;

/** What a handler does to its response builder, also in the functions that it hands the builder to. */
export function writesToBuilder(fn: Node): Write[] {
  // The first parameter holds the model's arguments, as do all of a Python tool's.
  const builder = parametersOf(fn).find(({ pattern }, at) => at > 0 && BUILDER.test(pattern.text));
  return builder ? writesTo(builder.pattern, undefined) : [];
}

function writesTo(name: Node, frame: Frame | undefined): Write[] {
  return (bindingOf(name)?.references ?? []).flatMap((use): Write[] => {
    const call = methodCallOn(use);
    if (call) return /error|image/i.test(call.name) ? [] : [{ call, frame, adds: whatIsAdded(call, frame) }];
    const host = use.parent?.parent && asCall(use.parent.parent);
    if (!host?.args.includes(use)) return [];
    const fn = functionIn(host.callee, frame);
    if (framesOf(frame).some((it) => it.fn === fn)) return [];
    const parameter = fn && parametersOf(fn)[host.args.indexOf(use)];
    return parameter
      ? writesTo(parameter.pattern, enter(host, fn, frame))
      : [{ call: host, frame, adds: "other" }];
  });
}

function whatIsAdded(call: Call, frame: Frame | undefined): Write["adds"] {
  const words = wordsOf(call.name);
  const isOptIn = [call, ...framesOf(frame).map((it) => it.call)].some(({ node }) => {
    const holder = node.closest(
      (it) => isFunction(it) || it.is("if_statement") || asConditional(it) !== undefined,
    );
    return holder !== undefined && !isFunction(holder);
  });
  if (PAGE_RECORD.test(words)) return isOptIn ? "other" : "page";
  return ADDS_ARGUMENTS.test(words) ? "arguments" : "other";
}
