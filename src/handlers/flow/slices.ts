import { numberValue } from "../syntax/constants";
import { asBinary, asCall, asConditional, entryValue, unwrap } from "../syntax/expressions";
import { isFunction, statementsOf } from "../syntax/functions";
import { perNode, type Node } from "../syntax/tree";
import { comesFromCaller, ingredientText, resolveIn, type Frame } from "./frames";

/** A part of `base`. */
export interface Slice {
  node: Node;
  base: Node;
  from: Node | undefined;
  to: Node | undefined;
}

export function asSlice(node: Node): Slice | undefined {
  const range = node.is("subscript") ? node.child("subscript") : undefined;
  const base = node.child("value");
  if (range?.is("slice") && base) {
    const [first, second] = range.children;
    return range.text.startsWith(":")
      ? { node, base, from: undefined, to: first }
      : { node, base, from: first, to: second };
  }
  const call = asCall(node);
  if (!call) return undefined;
  const [first, second] = call.args;
  if (call.receiver && /^(slice|substring|substr|subarray)$/.test(call.name)) {
    return { node, base: call.receiver, from: first, to: second };
  }
  // A file's `read` takes a count, and a client's a path.
  const takesCount =
    /^(head|tail|fetchmany)$/.test(call.name) || (call.name === "read" && !second && first && isCount(first));
  if (call.receiver && first && node.file.isPython && takesCount) {
    return { node, base: call.receiver, from: undefined, to: first };
  }
  if (call.callee.text === "textwrap.shorten" && first) {
    return { node, base: first, from: undefined, to: second ?? entryValue(node, "width") };
  }
  return undefined;
}

const isCount = (node: Node): boolean =>
  numberValue(node) !== undefined ||
  /size|len|max|limit|byte|char|count|chunk|num|end|remain|\bn\b|\d$/i.test(node.text);

export type SliceEffect =
  /** It drops a few characters or lines, and the rest is as large as before. */
  | "trims"
  /** The model says where to start, so it can get the rest. */
  | "pages"
  /** An id, a snippet, the top few items, or as much as the model asks for. */
  | "bounds"
  /** A cut if it is made on a whole file or body; a preview otherwise. */
  | "shortens"
  | "cuts";

/** Below this a slice takes ids or items rather than text. */
const MIN_TEXT_CUT = 200;
const MAX_SNIPPET = 500;
const MIN_LINE_CUT = 50;

/** The `n` of a slice that keeps the end: `text[-n:]`, `text.slice(text.length - n)` or `rows.tail(n)`. */
export function tailLength(slice: Slice): Node | undefined {
  const { node, base, from, to } = slice;
  if (asCall(node)?.name === "tail") return to;
  if (to || !from) return undefined;
  // `-MAX + notice.length` leaves room for a notice.
  const sum = asBinary(unwrap(from));
  if (sum?.operator === "+") return tailLength({ ...slice, from: sum.left });
  if (from.is("unary_expression", "unary_operator") && from.text.startsWith("-")) return from.children.at(-1);
  const floored = asCall(from)?.name === "max" ? asCall(from)?.args.find(({ text }) => text !== "0") : from;
  const start = floored && asBinary(unwrap(floored));
  const lengths = [`${base.text}.length`, `len(${base.text})`];
  return start?.operator === "-" && lengths.includes(start.left.text) ? start.right : undefined;
}

export const takesLines = ({ base }: Slice): boolean => /lines|split\(["']\\n/i.test(base.text);

export function limitOf(slice: Slice, frame: Frame | undefined): number | undefined {
  const bound = tailLength(slice) ?? slice.to ?? slice.from;
  const value = bound && resolveIn(bound, frame);
  const smallest = value && asCall(value);
  // `min(LIMIT, len(text))` is LIMIT.
  const limits =
    smallest?.name === "min"
      ? smallest.args.filter(({ text }) => !/^len\(|\.length$/.test(text))
      : [value ?? []].flat();
  return limits.length === 1 && limits[0] ? numberValue(resolveIn(limits[0], frame)) : undefined;
}

export function effectOf(slice: Slice, frame: Frame | undefined): SliceEffect {
  const { from, to } = slice;
  const tail = tailLength(slice);
  if (from && !tail && numberValue(from) !== 0) {
    const isOffset =
      numberValue(from) === undefined && !/\b(index|find|search)/i.test(ingredientText(from, frame));
    if (isOffset && comesFromCaller(from, frame)) return to ? "pages" : "trims";
    return to && !to.text.startsWith("-") ? "bounds" : "trims";
  }
  const bound = tail ?? to ?? from;
  if (!bound || (!tail && (bound.text.startsWith("-") || bound.text === "0"))) return "trims";

  const limit = limitOf(slice, frame);
  if (limit === undefined) {
    const isSetting =
      /char|length|len$|size|bytes|output/i.test(bound.text) && !comesFromCaller(bound, frame);
    return isSetting ? "cuts" : "bounds";
  }
  if (limit > MAX_SNIPPET) return "cuts";
  return limit >= (takesLines(slice) ? MIN_LINE_CUT : MIN_TEXT_CUT) ? "shortens" : "bounds";
}

/** `rows = rows[:10]` and `long ? text.slice(0, 99) : text` limit every way to the result, not just their own. */
export function replacesItsBase({ node, base }: Slice): boolean {
  const test = (holder: Node): Node | undefined =>
    asConditional(holder)?.condition ?? holder.child("condition");
  const replaces = (holder: Node): boolean =>
    holder.type.startsWith("assignment")
      ? holder.child("left")?.text === base.text
      : test(holder)?.text.includes(base.text) === true;
  return node.closest(replaces) !== undefined;
}

const STOPS_AT_LIMIT = /(>=?|===?)\s*([\w.]*(max|limit|count|top)\w*|[1-9]\d+)|<=?\s*[\w.]*(max|limit)/i;

/** The test that ends a loop once it has gathered enough. */
export const loopLimit = perNode((loop): Node | undefined => {
  const exits = loop
    .descendants(isFunction)
    .filter(
      (node) =>
        node.is("if_statement") && statementsOf(node.child("consequence")).at(-1)?.is("break_statement"),
    );
  return [loop, ...exits]
    .flatMap((node) => node.child("condition") ?? [])
    .find(({ text }) => STOPS_AT_LIMIT.test(text) && !/time|wait|attempt|retr|status|depth/i.test(text));
});
