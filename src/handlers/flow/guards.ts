// Tests that keep a value from the result: those that pick another branch, and those of its length.
import { branchesAt, exits } from "../frameworks/dispatch/branches";
import { fixedText } from "../frameworks/declared/names";
import { bindingOf, type Binding } from "../syntax/bindings";
import { numberValue } from "../syntax/constants";
import { asBinary, asCall, asMember } from "../syntax/expressions";
import { statementOf, statementsOf } from "../syntax/functions";
import { perNode, type Node } from "../syntax/tree";
import { resolveIn, type Frame } from "./frames";

/** Whether code stands in a branch for another name than the followed call passes, as in `run("list", …)`. */
export function isRuledOut(node: Node, frame: Frame | undefined): boolean {
  if (!frame?.fn.contains(node)) return false;
  const rulesOut = (holder: Node): boolean => {
    const branch = branchesAt(holder).find(({ code }) => code.some((it) => it.contains(node)));
    const given = branch?.subject && fixedText(resolveIn(branch.subject, frame));
    if (given === undefined || !branch || branch.isDefault) return false;
    return branch.labels.every(({ name }) => name !== undefined && name !== given);
  };
  return node.closest((holder) => holder === frame.fn || rulesOut(holder)) !== frame.fn;
}

/** Below, a test tells an empty value or a few parts. Above, it protects the process and not the model. */
const GUARDED_LENGTH = { least: 50, most: 200_000 };

/** Every tool asks this of a shared client, which has a use in each. */
const measuredUsesOf = perNode((name) => (bindingOf(name)?.references ?? []).filter(measureOf));

/** The test in `if (text.length > MAX) throw …` that a variable has passed on its way to this use. */
export function lengthGuardBefore(use: Node, binding: Binding, frame: Frame | undefined): Node | undefined {
  const [first] = binding.definitions;
  return (first ? measuredUsesOf(first.name) : [])
    .filter(({ start }) => start < use.start)
    .flatMap(lengthsOf)
    .flatMap((length) => comparisonOf(length, ">", frame) ?? [])
    .find((test) => {
      const statement = statementOf(test);
      const condition = statement.child("condition");
      return (
        statement.is("if_statement") &&
        statement.end <= use.start &&
        statement.parent?.contains(use) &&
        condition?.contains(test) &&
        !/&&|\band\b|!|\bnot\b/.test(condition.text) &&
        turnsAway(statementsOf(statement.child("consequence")), binding)
      );
    });
}

/** The test in `if len(items) < cap: items.append(item)`, for the list's name in that call. */
export function capAround(use: Node, frame: Frame | undefined): Node | undefined {
  const arm = use.closest(({ field }) => field === "consequence");
  const condition = arm?.parent?.child("condition");
  if (!condition || /\|\||\bor\b|!|\bnot\b/.test(condition.text)) return undefined;
  const lengths = condition.descendants().flatMap((it) => (it.text === use.text && measureOf(it)) || []);
  return lengths.flatMap((length) => comparisonOf(length, "<", frame) ?? [])[0];
}

/** `text.length` or `len(text)`, for `text`. */
function measureOf({ parent }: Node): Node | undefined {
  if (parent && asMember(parent)?.name === "length") return parent;
  return parent?.parent && asCall(parent.parent)?.name === "len" ? parent.parent : undefined;
}

/** Where this use measures the variable: that length, and the uses of a variable that is set to it. */
function lengthsOf(use: Node): Node[] {
  const length = measureOf(use);
  if (!length) return [];
  const isAssigned = length.field === "value" || length.field === "right";
  const name = isAssigned ? (length.parent?.child("name") ?? length.parent?.child("left")) : undefined;
  return [length, ...((name && bindingOf(name)?.references) ?? [])];
}

function comparisonOf(length: Node, sign: "<" | ">", frame: Frame | undefined): Node | undefined {
  const test = length.closest((node) => asBinary(node) !== undefined);
  const { operator = "", left, right } = (test && asBinary(test)) ?? {};
  return operator.startsWith(sign) && left?.contains(length) && right && isLimit(right, frame)
    ? test
    : undefined;
}

function isLimit(limit: Node, frame: Frame | undefined): boolean {
  const value = numberValue(resolveIn(limit, frame));
  return value === undefined
    ? /max|limit|cap\b/i.test(limit.text)
    : GUARDED_LENGTH.least <= value && value <= GUARDED_LENGTH.most;
}

/** It leaves, or gives the variable another value. Code that goes on with the long one is judged by what it does. */
function turnsAway(code: Node[], { references, definitions }: Binding): boolean {
  if (references.some((it) => !measureOf(it) && code.some((part) => part.contains(it)))) return false;
  const isReplaced = definitions.some(
    ({ kind, name }) => kind === "value" && name.parent?.parent === code.at(-1),
  );
  return isReplaced || exits(code);
}
