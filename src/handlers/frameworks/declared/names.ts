// The name that an expression gives a tool.
import { follow } from "../../project/follow";
import { bindingOf } from "../../syntax/bindings";
import { resolve } from "../../syntax/constants";
import { asBinary, asCall, asMember, literalText } from "../../syntax/expressions";
import { parametersOf } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";

export const TOOL_NAME = /^(?!\w+:\/\/)[\w.:/-]+$/;
const MAX_PARTS_DEEP = 4;

export interface ToolName {
  text: string;
  anchor: Node;
  /** The model may know it by another name: `text` is a default, or only the expression for it. */
  isUnknown?: boolean;
  /** It differs from one run of the code to the next, so this is a wrapper or a loop, and no tool. */
  varies?: boolean;
}

export function nameIn(expression: Node | undefined): ToolName | undefined {
  if (!expression) return undefined;
  const text = fixedText(expression);
  if (text !== undefined) return { text, anchor: expression };
  const fallback = fallbackOf(expression) ?? unprefixed(expression);
  if (fallback !== undefined) return { text: fallback, anchor: expression, isUnknown: true };
  const owner = asMember(resolve(expression))?.object;
  const isLookedUp = owner !== undefined && asCall(resolve(owner)) !== undefined;
  const source = expression.text.replace(/\s+/g, " ");
  return { text: source, anchor: expression, isUnknown: true, varies: isLookedUp || varies(expression) };
}

/** A string from any file, also one that is put together from constants. */
export function fixedText(expression: Node, depth = MAX_PARTS_DEEP): string | undefined {
  const node = follow(expression);
  const whole = literalText(node);
  if (whole !== undefined || depth === 0) return whole;
  const sum = asBinary(node);
  const parts = node.is("template_string", "string")
    ? node.children.filter((part) => !part.is("string_start", "string_end"))
    : sum?.operator === "+" && [sum.left, sum.right];
  if (!parts) return undefined;
  const texts = parts.map((part) => {
    if (part.is("string_fragment", "string_content")) return part.text;
    return fixedText((sum ? undefined : part.children[0]) ?? part, depth - 1);
  });
  return texts.includes(undefined) ? undefined : texts.join("");
}

/** The "x" of `name || "x"`, or of a parameter `name = "x"`. */
function fallbackOf(expression: Node): string | undefined {
  const node = resolve(expression);
  const choice = asBinary(node);
  if (choice && ["||", "??", "or"].includes(choice.operator)) return fixedText(choice.right);
  const [definition] = bindingOf(node)?.definitions ?? [];
  const pattern = definition?.name.parent;
  const value = pattern?.is("assignment_pattern", "object_assignment_pattern")
    ? pattern.child("right")
    : definition?.kind === "parameter" && parametersOf(definition.fn)[definition.position]?.default;
  return value ? fixedText(value) : undefined;
}

const PREFIX = /prefix|namespace|tool_?name/i;

/** The "x" of `prefix + "x"`, `${prefix}x` or `withPrefix("x")`, which is the name unless the user sets a prefix. */
function unprefixed(expression: Node): string | undefined {
  const node = resolve(expression);
  const [sum, call] = [asBinary(node), asCall(node)];
  const [prefix, rest, more] = call
    ? [call.callee, ...call.args]
    : sum
      ? [sum.left, sum.right]
      : node.children.filter((part) => !part.is("string_start", "string_end"));
  if (!prefix || !rest || more || (sum && sum.operator !== "+") || !PREFIX.test(prefix.text))
    return undefined;
  const text = rest.is("string_fragment", "string_content") ? rest.text : fixedText(rest);
  return /^[_.-]*([a-z][\w.-]+)$/i.exec(text ?? "")?.[1];
}

function varies(expression: Node, depth = MAX_PARTS_DEEP): boolean {
  return expression
    .descendants()
    .some(
      (node) =>
        node.is("this", "await_expression", "await") ||
        bindingOf(node)?.definitions.some(
          (it) =>
            it.kind === "parameter" ||
            it.kind === "element" ||
            (it.kind === "value" && depth > 0 && varies(it.value, depth - 1)),
        ),
    );
}
