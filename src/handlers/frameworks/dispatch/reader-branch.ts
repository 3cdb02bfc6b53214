// Adds the branch of `read_page` to a dispatch.
import { READER_TOOL, Refusal, type Writer } from "../../handler";
import { bindingOf } from "../../syntax/bindings";
import { resolve } from "../../syntax/constants";
import { hang, indentOf, insert, insertBefore, styleOf, type Edit } from "../../syntax/edits";
import { asCall, isName, outermost, unwrap } from "../../syntax/expressions";
import { enclosingFunction, isBlock, ownNodes, parametersOf } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";
import { argumentsAt, holdsArguments } from "./arguments";
import { exits, type Branch } from "./branches";
import { block, handOver, HARMLESS_CALL, ifAhead, ifStatement } from "./guard";
import { assignedTo } from "./journey";
import type { Outlet } from "./outlet";
import { pageRefIn } from "./page-ref";

/** `siblings` are the clauses of every tool that this function dispatches. */
export function addReaderBranch(branch: Branch, outlet: Outlet, siblings: Node[], writer: Writer): Edit[] {
  const { subject, clause, head, kind } = branch;
  if (!subject || kind === "conditional")
    throw new Refusal(`there is no dispatch that ${READER_TOOL} could join`);
  const { file } = clause;
  const { quote, indent } = styleOf(file);
  if (!takesAnyName(subject))
    throw new Refusal(`the type of ${subject.text} does not allow the name ${READER_TOOL}`);
  const statementAt = ({ start }: Node): string => {
    const { optional } = pageRefIn(file, argumentsAt(branch, start));
    return handOver(branch, outlet, writer.reply(`${writer.helper("readPage")}(${optional})`));
  };
  const isReader = `${subject.text} ${file.dialect.equals} ${quote(READER_TOOL)}`;

  const early = firstCheckBefore(head, subject, siblings) ?? (kind === "rest" ? head : undefined);
  if (early) {
    const isNamed = subject
      .descendants()
      .every((name) => bindingOf(name)?.definitions.every((it) => it.name.end <= early.start) ?? true);
    if (outlet.kind !== "return" || !isNamed || clause.child("condition")?.text.match(/&&| and /))
      throw new Refusal(`the code before its dispatch would not let a call of ${READER_TOOL} through`);
    return [insertBefore(early, ifStatement(file, isReader, [statementAt(early)]))];
  }

  const statement = statementAt(clause);
  if (kind === "if") {
    const condition = unwrap(clause.child("condition") ?? clause);
    const [label, alias] = branch.labels;
    const isSimple =
      label &&
      !alias &&
      condition.contains(label.node) &&
      label.node.parent?.parent?.contains(subject) &&
      !label.node.parent.is("array", "list", "tuple", "set");
    const test = isSimple
      ? file.text.slice(condition.start, label.node.start) +
        quote(READER_TOOL) +
        file.text.slice(label.node.end, condition.end)
      : isReader;
    const standsAlone =
      clause === head &&
      !clause.child("alternative") &&
      outlet.kind === "return" &&
      isBlock(clause.parent ?? clause);
    return [
      standsAlone
        ? insertBefore(clause, ifStatement(file, test, [statement]))
        : ifAhead(clause, test, [statement]),
    ];
  }
  // First, where no other case can fall into it.
  const first = head.child("body")?.children[0] ?? clause;
  const body = file.dialect.indentsBlocks ? block(file, [statement]) : `:${hang(`\n${statement}`, indent)}`;
  return [
    insert(first.start, `${hang(`case ${quote(READER_TOOL)}${body}`, indentOf(first))}\n${indentOf(first)}`),
  ];
}

/** A union or an enum of the tools' names would not compile, or would throw, with one more. */
function takesAnyName(subject: Node): boolean {
  const [definition] = bindingOf(subject)?.definitions ?? [];
  const value =
    definition?.kind === "value" && definition.fields.length === 0 ? definition.value : outermost(subject);
  const cast = [outermost(subject), value]
    .flatMap((it) => it.descendants())
    .find((it) => it.is("as_expression"));
  const declared =
    definition?.kind === "parameter" && definition.fields.length === 0
      ? parametersOf(definition.fn)[definition.position]?.type
      : definition?.name.parent?.child("type");
  const type =
    (unwrap(cast ?? subject.file.root).text === resolve(subject).text || cast?.contains(subject)
      ? cast?.children[1]
      : undefined) ?? declared;
  const isConverted = /^[A-Z]/.test(asCall(resolve(subject))?.name ?? "");
  return !isConverted && (!type || /\b(str|string|any|Any|unknown)\b/.test(type.text));
}

/** The first statement before the dispatch that needs an argument, or turns unknown names away. */
function firstCheckBefore(head: Node, subject: Node, siblings: Node[]): Node | undefined {
  const scope = enclosingFunction(head) ?? head.closest((node) => /^(for|while)/.test(node.type));
  const earlier: Node[] = [];
  for (let node = head; node.parent && node !== scope; node = node.parent) {
    const { start } = node;
    if (isBlock(node.parent)) earlier.unshift(...node.parent.children.filter((it) => it.end <= start));
  }
  const needsArgument = (node: Node): boolean => {
    if (!holdsArguments(node) || node.field === "attribute") return false;
    const { parent, field } = outermost(node);
    const call =
      parent?.is("arguments", "argument_list") && parent.parent ? asCall(parent.parent) : undefined;
    if (call && holdsArguments(call.node)) return false;
    if (call)
      return (
        !HARMLESS_CALL.test(call.callee.text) && !/log|print|debug|emit|^on[A-Z_]/i.test(call.callee.text)
      );
    return parent?.is("subscript", "dictionary_splat", "comparison_operator", "object_pattern") === true &&
      !parent.text.includes("None")
      ? true
      : field === "object" && isTested(parent);
  };
  const turnsAway = (node: Node): boolean => {
    const condition = node.is("if_statement") ? node.child("condition") : undefined;
    const isAboutName = condition
      ?.descendants()
      .some((it) => it.text === subject.text || (isName(it) && resolve(it).text.includes(subject.text)));
    return (
      isAboutName === true &&
      /!|\bnot\b|None|undefined/.test(condition?.text ?? "") &&
      exits(node.child("consequence")?.children.length ? [node.child("consequence") ?? node] : [])
    );
  };
  return earlier.find(
    (statement) =>
      !siblings.some((clause) => statement.contains(clause)) &&
      ownNodes([statement]).some((node) => needsArgument(node) || turnsAway(node)),
  );
}

/** Whether one argument, once read, is used before the dispatch for more than a log. */
function isTested(member: Node | null): boolean {
  const value = member?.field === "function" ? member.parent : member;
  if (!value) return false;
  const variable = assignedTo(outermost(value));
  const uses = variable ? (bindingOf(variable)?.references ?? []) : [value];
  return uses.some((use) => {
    const call = use.closest((node) => asCall(node) !== undefined);
    return !call || !HARMLESS_CALL.test(asCall(call)?.callee.text ?? "");
  });
}
