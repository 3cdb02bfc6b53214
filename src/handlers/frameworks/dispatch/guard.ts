// Answers `page_ref` at a branch of a dispatch, without running the branch.
import { PAGE_PARAMETER, Refusal, type Writer } from "../../handler";
import { bindingOf } from "../../syntax/bindings";
import { resolveFunction } from "../../syntax/constants";
import {
  hang,
  indentOf,
  insert,
  insertBefore,
  replace,
  startsLine,
  styleOf,
  type Edit,
} from "../../syntax/edits";
import { asBinary, asCall, isName, isStringLiteral, outermost, unwrap } from "../../syntax/expressions";
import { isBlock, ownNodes, statementOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { argumentsAt, holdsArguments } from "./arguments";
import { exits, type Branch } from "./branches";
import { assignedTo, readsAfter } from "./journey";
import { additionsTo, type Outlet } from "./outlet";
import { pageRefIn } from "./page-ref";

/** Calls that do none of a tool's work. */
export const HARMLESS_CALL =
  /^(print|str|String|int|Number|len|dict|cast|isinstance|Error|\w+Error|JSON\.\w+|json\.\w+)$|^(console|(self\.|this\.)?_?log(ger|ging)?)\.|\.(get|push|append)$/;

export function guardBranch(branch: Branch, outlet: Outlet, writer: Writer): Edit[] {
  const [first] = branch.code;
  if (!first) throw new Refusal("its branch is empty");
  const answer = (value: string): string => writer.reply(`${writer.helper("readPage")}(${value})`);
  const [result] = outlet.results;
  const isInline =
    outlet.kind === "expression" ||
    outlet.kind === "deliver" ||
    (branch.kind === "rest" && outlet.kind === "assign");
  if (result && isInline && doesAllTheWork(result, branch, outlet)) return guardValue(branch, result, answer);
  const leaves = outlet.kind === "return" || branch.kind === "case";
  if (!leaves && branch.kind !== "if" && branch.kind !== "match")
    throw new Refusal("its work is spread over the loop, so a later page could not skip it");

  const { file } = first;
  const isFirstStatement =
    leaves &&
    (branch.kind !== "if" || isBlock(first.parent ?? first)) &&
    (startsLine(first) || !file.dialect.indentsBlocks);
  const at = isFirstStatement
    ? (branch.code.find((statement) => !onlyNamesArguments(statement)) ?? first)
    : branch.clause;
  const { text, test, value, edits } = reference(branch, at);
  const statements = [handOver(branch, outlet, answer(value))];
  const guard = isFirstStatement
    ? insertBefore(at, ifStatement(file, test, statements))
    : branchAhead(branch, test, statements);
  return [...edits, guard, ...keepFromSplats(branch.code, text)];
}

/** How to test for the reference at a node, and the edit that names it, if it needs a name. */
function reference(branch: Branch, at: Node): { text: string; test: string; value: string; edits: Edit[] } {
  const { file } = at;
  const args = argumentsAt(branch, at.start);
  const { test, value, isLong } = pageRefIn(file, args);
  const inline = { text: args.text, test, value, edits: [] };
  if (!isLong) return inline;
  const same = file.nodesOfType("variable_declarator").find((node) => {
    const isInScope = node.end <= at.start && node.parent?.parent?.contains(at);
    return isInScope && node.child("value")?.text === test;
  });
  const isNarrowed = asBinary(unwrap(branch.clause.child("condition") ?? at))?.operator === "&&";
  const isInCase = at.parent?.is("switch_case") === true;
  const place =
    at === branch.clause && isNarrowed ? undefined : at === branch.clause || isInCase ? branch.head : at;
  const isLocal =
    place !== at && ownNodes(branch.code).some((node) => node.field === "name" && node.text === args.text);
  if (!same && (!place?.parent || !isBlock(place.parent) || isLocal)) return inline;
  const name = same?.child("name")?.text ?? freeName(place?.parent ?? file.root);
  const edits = same || !place ? [] : [insertBefore(place, `const ${name} = ${test}${styleOf(file).end}`)];
  return { text: args.text, test: name, value: name, edits };
}

function freeName(block: Node): string {
  const taken = new Set(block.descendants().flatMap((node) => (isName(node) ? node.text : [])));
  let name = "pageRef";
  for (let number = 2; taken.has(name); number++) name = `pageRef${number}`;
  return name;
}

/** `const args = JSON.parse(call.arguments)` may come before the guard. */
function onlyNamesArguments(statement: Node): boolean {
  const [declaration, another] = statement.children.filter(({ field }) => field !== "kind");
  const value = declaration?.children.at(-1);
  const isCast = value?.is("as_expression") === true && !asCall(unwrap(value));
  return (
    !another && value !== undefined && assignedTo(value) !== undefined && holdsArguments(value) && !isCast
  );
}

function doesAllTheWork(result: Node, { code }: Branch, { results }: Outlet): boolean {
  const isFailure = (node: Node): boolean =>
    isStringLiteral(node) ||
    node.closest((it) => it.is("catch_clause", "except_clause") && !it.contains(result)) !== undefined;
  const earlier = ownNodes(code).filter(({ end }) => end <= result.start);
  return (
    results.slice(1).every(isFailure) &&
    earlier.every((node) => HARMLESS_CALL.test(asCall(node)?.callee.text ?? "print"))
  );
}

function guardValue(branch: Branch, result: Node, answer: (value: string) => string): Edit[] {
  const { file } = result;
  const args = argumentsAt(branch, result.start);
  const { test, value } = pageRefIn(file, args);
  const head = file.dialect.conditionalHead(test, answer(value));
  const isOperand = branch.kind === "conditional";
  const edits = isOperand
    ? [insert(result.start, `(${head}`), insert(result.end, ")")]
    : [insert(result.start, head)];
  return [...edits, ...keepFromSplats(branch.code, args.text)];
}

/** The statements that give `reply` to the loop in the way that the branch gives its own result. */
export function handOver(branch: Branch, outlet: Outlet, reply: string): string {
  const { end } = styleOf(branch.head.file);
  if (outlet.kind === "return") return `return ${reply}${end}`;
  const statement = deliveryOf(branch, outlet, reply);
  const last = branch.code.at(-1);
  if (statement.startsWith("return ")) return statement;
  if (last?.is("break_statement", "continue_statement")) return `${statement}\n${last.text}`;
  const goesOn = ownNodes(branch.code).some((node) => node.is("continue_statement"));
  if (exits(branch.code) && (branch.kind !== "case" || goesOn))
    throw new Refusal("its branch does more for the loop than give a result");
  return branch.kind === "case" ? `${statement}\nbreak${end}` : statement;
}

function deliveryOf({ code, head }: Branch, outlet: Outlet, reply: string): string {
  const { end } = styleOf(head.file);
  const variable = outlet.kind === "assign" ? outlet.variable : undefined;
  const isLeftUnset = (node: Node): boolean => {
    const other = assignedTo(node);
    if (!other || other.text === variable?.text) return false;
    const reads = readsAfter(other, head.end);
    const isSetBefore = bindingOf(other)?.definitions.some(
      ({ kind, name }) => kind !== "empty" && name.end <= head.start,
    );
    return reads.length > 0 && !isSetBefore;
  };
  const unset = ownNodes(code).find(isLeftUnset);
  if (unset) throw new Refusal(`its branch also sets ${assignedTo(unset)?.text ?? ""}, which the loop reads`);
  if (variable) return `${variable.text} = ${reply}${end}`;

  if (outlet.kind !== "deliver" || !outlet.slot)
    throw new Refusal("its branch could not be given a second result");
  const { statement, slot } = outlet;
  const isLocal = (name: Node): boolean =>
    !slot.contains(name) &&
    bindingOf(name)?.definitions.some((it) => code.some((node) => node.contains(it.name))) === true;
  const doesMore = ownNodes(code).some((node) => {
    const call = statement.contains(node) ? undefined : asCall(node);
    if (!call || node.closest((it) => it.is("catch_clause", "except_clause") && !it.contains(statement)))
      return false;
    return node.start >= statement.end
      ? !HARMLESS_CALL.test(call.callee.text) || isAppend(call.name)
      : isAppend(call.name) && !(call.receiver && isLocal(call.receiver));
  });
  if (
    doesMore ||
    !statement.is("expression_statement", "return_statement") ||
    statement.descendants().some(isLocal)
  )
    throw new Refusal("its branch does more for the loop than give a result");
  const { text } = statement.file;
  const key = slot.is("shorthand_property_identifier") ? `${slot.text}: ` : "";
  const copy = text.slice(statement.start, slot.start) + key + reply + text.slice(slot.end, statement.end);
  return copy.replaceAll("\r", "").replaceAll(`\n${indentOf(statement)}`, "\n");
}

const isAppend = (name: string): boolean => name === "push" || name === "append";

export function block(file: SourceFile, statements: string[]): string {
  const body = hang(`\n${statements.join("\n")}`, styleOf(file).indent);
  return file.dialect.indentsBlocks ? `:${body}` : ` {${body}\n}`;
}

export function ifStatement(file: SourceFile, test: string, statements: string[]): string {
  if (file.dialect.indentsBlocks) return `if ${test}${block(file, statements)}`;
  const line = statements.join("\n");
  return line.includes("\n") || line.length + test.length > 80
    ? `if (${test})${block(file, statements)}`
    : `if (${test}) ${line}`;
}

/** The same test as the branch's, and `test` too, just ahead of it. None of the branch's own lines moves. */
function branchAhead(branch: Branch, test: string, statements: string[]): Edit {
  const { clause } = branch;
  const { file } = clause;
  if (branch.kind === "match") {
    if (clause.child("guard")) throw new Refusal("its case has a condition of its own");
    const text = `case ${clause.children[0]?.text ?? ""} if ${test}${block(file, statements)}\n`;
    return insert(clause.start, hang(text, indentOf(clause)) + indentOf(clause));
  }
  const condition = unwrap(clause.child("condition") ?? clause);
  const own = ["||", "or"].includes(asBinary(condition)?.operator ?? "")
    ? `(${condition.text})`
    : condition.text;
  return ifAhead(clause, `${own} ${file.dialect.and} ${test}`, statements);
}

/** Makes an `if` or `elif` the `else` of a new one. */
export function ifAhead(clause: Node, test: string, statements: string[]): Edit {
  const { file } = clause;
  const indent = indentOf(clause);
  const body = hang(block(file, statements), indent);
  if (!file.dialect.indentsBlocks) return insert(clause.start, `if (${test})${body} else `);
  return clause.is("elif_clause")
    ? insert(clause.start, `elif ${test}${body}\n${indent}`)
    : insert(clause.start, `if ${test}${body}\n${indent}el`);
}

/** An empty `page_ref` passes the guard, and would be one keyword too many for `f(**args)`. */
function keepFromSplats(code: Node[], text: string): Edit[] {
  const reachesSplat = (node: Node): boolean => {
    const { parent } = outermost(node);
    if (parent?.is("dictionary_splat")) return true;
    const callee = parent?.is("argument_list") && parent.parent ? asCall(parent.parent)?.callee : undefined;
    return (
      (callee && resolveFunction(callee))
        ?.descendants()
        .some((it) => it.is("dictionary_splat") && holdsArguments(it.children[0] ?? it)) === true
    );
  };
  return ownNodes(code)
    .filter(
      (node) =>
        node.file.dialect.takesKeywords &&
        (node.text === text || (isName(node) && holdsArguments(node))) &&
        reachesSplat(node),
    )
    .map((node) =>
      replace(
        node,
        `{k: v for k, v in ${node.text}.items() if k != ${styleOf(node.file).quote(PAGE_PARAMETER)}}`,
      ),
    );
}

/** A result that the branch goes on to change would be changed after it was paged. */
export function assertFinished({ code }: Branch, { results }: Outlet): void {
  for (const variable of results.flatMap((result) => assignedTo(result) ?? [])) {
    const isReused = readsAfter(variable, statementOf(variable).end).some((read) =>
      results.some((it) => it.contains(read)),
    );
    if (isReused || additionsTo(variable, code).length > 0)
      throw new Refusal(`its branch builds ${variable.text} in several steps`);
  }
}
