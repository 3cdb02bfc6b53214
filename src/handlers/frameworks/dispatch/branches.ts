// The branches of `if`, `switch`, `match` and `?:` that compare one value with fixed names.
import { PAGE_PARAMETER } from "../../handler";
import { follow, memberOf } from "../../project/follow";
import { resolve, stringValue } from "../../syntax/constants";
import {
  asBinary,
  asCall,
  asConditional,
  asMember,
  elementsOf,
  entryValue,
  unwrap,
} from "../../syntax/expressions";
import { isBlock, statementsOf } from "../../syntax/functions";
import { perQuestion, type Node, type SourceFile } from "../../syntax/tree";
import { fixedText } from "../declared/names";

export interface Label {
  node: Node;
  /** Undefined for a constant from outside the project. */
  name: string | undefined;
}

export interface Branch {
  /** "rest" is the code after `if (name !== "x") throw`, or that of a tool with no dispatch. */
  kind: "if" | "case" | "match" | "conditional" | "rest";
  /** The `if`, `elif` or `case`. */
  clause: Node;
  /** The whole `switch` or `match`, or the first `if` of a chain. */
  head: Node;
  /** What holds the tool's name. Undefined where there is no dispatch. */
  subject: Node | undefined;
  /** Every name that leads into this code. */
  labels: Label[];
  code: Node[];
  /** `default` leads into this code too. */
  isDefault?: boolean;
  /** It runs on into the next case. */
  fallsThrough?: boolean;
}

const READERS: Array<[types: string[], read: (node: Node) => Branch[]]> = [
  [["switch_statement"], switchBranches],
  [["match_statement"], matchBranches],
  [["if_statement", "elif_clause"], ifBranches],
  [["ternary_expression", "conditional_expression"], conditionalBranches],
];

export const branchesIn = (file: SourceFile): Branch[] =>
  READERS.flatMap(([types, read]) => file.nodesOfType(...types).flatMap(read));

/** Those of one `switch`, `match`, `if` or `?:`. Any other node has none. */
export function branchesAt(node: Node): Branch[] {
  return READERS.some(([types]) => node.is(...types)) ? knownBranches(node) : [];
}

const knownBranches = perQuestion(
  (node: Node) => node.file,
  (node) => READERS.flatMap(([types, read]) => (node.is(...types) ? read(node) : [])),
);

/** Whether control never reaches the end of these statements. */
export function exits(code: Node[]): boolean {
  const last = code.at(-1);
  if (!last) return false;
  if (/^(return|throw|raise|break|continue)_statement$/.test(last.type)) return true;
  if (
    isBlock(last) ||
    last.is("else_clause", "elif_clause", "catch_clause", "except_clause", "with_statement")
  )
    return exits(last.children);
  if (last.is("switch_statement")) {
    const cases = last.child("body")?.children ?? [];
    const breaks = last.descendants().some((node) => node.is("break_statement"));
    return !breaks && cases.some((node) => node.is("switch_default")) && exits(cases.at(-1)?.children ?? []);
  }
  const ways = last.children.filter((node) => node.field !== "condition" && !node.is("finally_clause"));
  const isComplete = last.is("try_statement") || (last.is("if_statement") && ways.at(-1)?.is("else_clause"));
  return isComplete === true && ways.every((way) => exits([way]));
}

function labelOf(node: Node): Label {
  return { node, name: node.is("dotted_name") ? dottedValue(node) : (fixedText(node) ?? definedName(node)) };
}

/** `readTool.name`, where a call such as `Tool(name=…)` or `parse({ name })` made the definition. */
function definedName(node: Node): string | undefined {
  const member = asMember(node);
  if (member?.name !== "name") return undefined;
  const made = follow(member.object);
  const name = entryValue(made, "name") ?? entryValue(asCall(made)?.args[0] ?? made, "name");
  return name && fixedText(name);
}

/** A pattern such as `Tools.READ` is not an expression to the parser. */
function dottedValue({ children: [owner, member] }: Node): string | undefined {
  const value = owner && member && memberOf(owner, member.text);
  return value && fixedText(value);
}

function switchBranches(head: Node): Branch[] {
  const subject = head.child("value");
  const branches: Branch[] = [];
  let labels: Label[] = [];
  let isDefault = false;
  const clauses = head.child("body")?.children ?? [];
  for (const clause of subject ? clauses : []) {
    const value = clause.child("value");
    if (value) labels = [...labels, labelOf(value)];
    else isDefault = true;
    const body = clause.children.filter(({ field }) => field === "body");
    if (!subject || body.length === 0) continue;
    const code = body.length === 1 ? statementsOf(body[0]) : body;
    const fallsThrough = !exits(code) && clause !== clauses.at(-1);
    branches.push({
      kind: "case",
      clause,
      head,
      subject: unwrap(subject),
      labels,
      code,
      fallsThrough,
      isDefault,
    });
    if (!fallsThrough) [labels, isDefault] = [[], false];
  }
  return branches;
}

function matchBranches(head: Node): Branch[] {
  const subject = head.child("subject");
  return (head.child("body")?.children ?? []).flatMap((clause): Branch[] => {
    const pattern = clause.children[0]?.children[0];
    if (!subject || !pattern || isGuard(clause.child("guard"))) return [];
    const labels = (pattern.is("union_pattern") ? pattern.children : [pattern]).map(labelOf);
    return [
      { kind: "match", clause, head, subject, labels, code: statementsOf(clause.child("consequence")) },
    ];
  });
}

/** The branch that a fix puts ahead of a tool's own. */
function isGuard(condition: Node | undefined): boolean {
  return (
    condition !== undefined &&
    (condition.text.includes(PAGE_PARAMETER) || /\bpageRef\d*\b/.test(condition.text))
  );
}

function ifBranches(clause: Node): Branch[] {
  const condition = clause.child("condition");
  if (!condition || isGuard(condition)) return [];
  const code = statementsOf(clause.child("consequence"));
  let head = clause.is("elif_clause") ? (clause.parent ?? clause) : clause;
  while (head.parent?.is("else_clause") && head.parent.parent) head = head.parent.parent;
  const test = nameTest(condition, false);
  if (test) return [{ kind: "if", clause, head, ...test, code }];

  const opposite = head === clause ? nameTest(condition, true) : undefined;
  if (!opposite) return [];
  const otherwise = clause.child("alternative");
  const rest = otherwise?.is("else_clause")
    ? statementsOf(otherwise.children[0])
    : !otherwise && exits(code)
      ? clause.parent?.children.filter(({ start }) => start >= clause.end)
      : undefined;
  return rest ? [{ kind: "rest", clause, head, ...opposite, code: rest }] : [];
}

function conditionalBranches(clause: Node): Branch[] {
  const parts = asConditional(clause);
  const test = parts && nameTest(parts.condition, false);
  if (!test) return [];
  let head = clause;
  while (head.parent && asConditional(head.parent)?.whenFalse === head) head = head.parent;
  return [{ kind: "conditional", clause, head, ...test, code: [parts.whenTrue] }];
}

type NameTest = { subject: Node; labels: Label[] };

const EQUAL = ["==", "===", "is"];
const UNEQUAL = ["!=", "!=="];
export const NAME_LIKE = /(name|tool|fn|func|function|action|command)\W*(\.\w+\(\))?$/i;

/** Reads `name === "a"`, `name in ("a", "b")` and their combinations; when negated, `name !== "a"`. */
function nameTest(condition: Node, isNegated: boolean): NameTest | undefined {
  const node = unwrap(condition);
  const call = asCall(node);
  if (call?.name === "includes" && call.receiver && call.args[0] && !isNegated)
    return memberTest(call.args[0], call.receiver);
  const binary = asBinary(node);
  if (!binary) return undefined;
  const { left, operator, right } = binary;
  if (operator === "in") return isNegated ? undefined : memberTest(left, right);
  if ((isNegated ? UNEQUAL : EQUAL).includes(operator)) {
    const [subject, value] = stringValue(left) === undefined ? [left, right] : [right, left];
    const isFixed = stringValue(value) !== undefined || /^[A-Z]|\.name$/.test(value.text);
    return isFixed && NAME_LIKE.test(subject.text) ? { subject, labels: [labelOf(value)] } : undefined;
  }
  const isAnd = ["&&", "and"].includes(operator);
  if (!isAnd && !["||", "or"].includes(operator)) return undefined;
  const [first, second] = [nameTest(left, isNegated), nameTest(right, isNegated)];
  if (isAnd !== isNegated) return second ?? first;
  return first && second && { subject: first.subject, labels: [...first.labels, ...second.labels] };
}

function memberTest(subject: Node, list: Node): NameTest | undefined {
  const labels = NAME_LIKE.test(subject.text) ? elementsOf(resolve(list))?.map(labelOf) : undefined;
  return labels && { subject, labels };
}
