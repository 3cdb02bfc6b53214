// Tools whose code is a branch of a dispatch, or the whole of a loop that has only one tool.
import { READER_TOOL, Refusal } from "../../handler";
import { resolve } from "../../syntax/constants";
import { asCall } from "../../syntax/expressions";
import { bodyOf, enclosingFunction, isBlock, nameNodeOf, ownNodes } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { holdsArguments } from "./arguments";
import { branchesIn, NAME_LIKE, type Branch, type Label } from "./branches";
import type { ToolDefinition } from "./definitions";
import type { Dispatched } from "./dispatched";
import { assertFinished, guardBranch, HARMLESS_CALL } from "./guard";
import { journeyOf } from "./journey";
import { callHandlersIn } from "./mcp";
import { codeAround, isContent, outletOf, type Outlet } from "./outlet";
import { addReaderBranch } from "./reader-branch";

interface Candidate {
  tool: string;
  anchor: Node;
  branch: Branch;
  outlet: Outlet;
}

export function toolsInBranches(file: SourceFile, definitions: ToolDefinition[]): Dispatched[] {
  const defined = new Set(definitions.map(({ tool }) => tool));
  const nameOf = ({ name = "" }: Label): string | undefined => {
    if (defined.has(name)) return name;
    // Some loops lower the name's case first.
    return [...defined].find((tool) => tool.toLowerCase() === name) ?? /^[\w.:/-]+$/.exec(name)?.[0];
  };
  const byDispatch = new Map<Node, Branch[]>();
  const all = branchesIn(file);
  for (const branch of all) {
    // A run of separate `if` statements is one dispatch.
    const dispatch =
      branch.kind === "if" || branch.kind === "rest" ? (branch.head.parent ?? branch.head) : branch.head;
    byDispatch.set(dispatch, [...(byDispatch.get(dispatch) ?? []), branch]);
  }

  const best = new Map<string, { score: number; candidate: Candidate }>();
  for (const branches of byDispatch.values()) {
    if (branches.some(({ code }) => ownNodes(code).some(({ type }) => type.startsWith("jsx_")))) continue;
    const named = branches.flatMap((branch) =>
      branch.labels.flatMap((label) => (nameOf(label) ? { label, branch } : [])),
    );
    const subjects = named
      .filter(({ label }) => defined.has(nameOf(label) ?? ""))
      .map(({ branch }) => branch.subject?.text);
    const candidates = named.flatMap(({ label, branch }): Candidate[] => {
      const isNamed =
        subjects.includes(branch.subject?.text) &&
        (subjects.length > 1 || NAME_LIKE.test(branch.subject?.text ?? "")) &&
        // One tool's own actions may share a name with another tool.
        !(2 * subjects.length < named.length && /(action|command)\W*$/i.test(branch.subject?.text ?? ""));
      const outlet = isNamed || readsToolName(branch) ? outletOf(branch) : undefined;
      return outlet ? [{ tool: nameOf(label) ?? "", anchor: label.node, branch, outlet }] : [];
    });
    const arrives = candidates.some(({ outlet }) => outlet.results.some((result) => journeyOf(result)));
    const works = candidates.some(({ branch }) => doesWork(branch.code));
    if (!arrives && !(works && (subjects.length > 0 ? !isDisplay(branches) : isRunner(candidates)))) continue;
    for (const candidate of candidates) {
      const { tool, branch } = candidate;
      const score =
        (arrives ? 1000 : 0) + (doesWork(branch.code) ? 500 : 0) + candidates.length - branch.labels.length;
      if (score > (best.get(tool)?.score ?? -Infinity)) best.set(tool, { score, candidate });
    }
  }
  const [last, another] = definitions.filter(({ tool }) => !best.has(tool));
  const [any] = best.values();
  const leftOver = last && !another && any ? finalElse(any.candidate.branch, last) : undefined;
  const siblings = new Map<Node | undefined, Branch[]>();
  for (const branch of best.size > 0 ? all : []) {
    const fn = enclosingFunction(branch.head);
    siblings.set(fn, [...(siblings.get(fn) ?? []), branch]);
  }
  const tools = [...best.values()].map(({ candidate }) =>
    toDispatched(candidate, siblings.get(enclosingFunction(candidate.branch.head)) ?? []),
  );
  return leftOver ? [...tools, leftOver] : tools;
}

/** The one tool that no branch names may be the chain's `else`, if that works on the arguments whatever the name. */
function finalElse({ kind, head, subject }: Branch, { tool }: ToolDefinition): Dispatched | undefined {
  let clause = kind === "if" ? head.children.at(-1) : undefined;
  while (clause?.children[0]?.is("if_statement")) clause = clause.children[0].children.at(-1);
  const body = clause?.is("else_clause") ? clause.children[0] : undefined;
  if (!clause || !body || !isBlock(body)) return undefined;
  const code = body.children;
  const nodes = ownNodes(code);
  if (
    !doesWork(code) ||
    !nodes.some((node) => holdsArguments(node)) ||
    nodes.some(({ text }) => text === subject?.text)
  )
    return undefined;
  const branch: Branch = { kind: "rest", clause, head, subject: undefined, labels: [], code };
  const outlet = outletOf(branch);
  return outlet && toDispatched({ tool, anchor: code[0] ?? clause, branch, outlet }, []);
}

function doesWork(code: Node[]): boolean {
  return ownNodes(code).some(
    (node) =>
      !HARMLESS_CALL.test(asCall(node)?.callee.text ?? "print") || node.is("await", "await_expression"),
  );
}

const functionName = (node: Node): string => {
  const fn = enclosingFunction(node);
  return (fn && nameNodeOf(fn)?.text) ?? "";
};

function isDisplay([branch]: Branch[]): boolean {
  return /format|render|display|describe|explain|summar|label|preview|icon|print|title|valid|approv|confirm|permission|^(is|needs|should)[A-Z_]/i.test(
    branch ? functionName(branch.clause) : "",
  );
}

/** Whether the subject is the name of a tool that a model called, going by the code alone. */
function readsToolName({ subject, clause }: Branch): boolean {
  if (!subject) return false;
  const texts = [subject.text, resolve(subject).text];
  if (
    texts.some((text) =>
      /(function|tool_?(use|call)\w*|function_?call|params)\W+name\W*$|^(tool|function|func|fn)_?name$/i.test(
        text,
      ),
    )
  )
    return true;
  const fn = enclosingFunction(clause);
  const isCalled =
    (fn && callHandlersIn(clause.file).includes(fn)) === true ||
    RUNNER.test(functionName(clause)) ||
    fn?.text.includes("tool_use") === true;
  return isCalled && /(^|\W)(name|tool)\W*$/.test(subject.text);
}

const RUNNER =
  /(exec|execute|run|call|handle|dispatch|process|invoke|use)_?\w*(tool|function_?call)|tool_?(call|use|handler|executor|dispatch)|call_?function/i;

/** With no definition and no message in sight, only a function that says it runs tools, and uses their arguments. */
function isRunner(candidates: Candidate[]): boolean {
  return candidates.some(
    ({ branch }) =>
      RUNNER.test(functionName(branch.clause)) &&
      !isDisplay([branch]) &&
      ownNodes(branch.code).some((node) => holdsArguments(node)),
  );
}

/** The only tool of a file that has no dispatch. */
export function onlyTool(file: SourceFile, { tool, nameNode }: ToolDefinition): Dispatched | undefined {
  const [server] = callHandlersIn(file);
  const places = server
    ? [bodyOf(server)]
    : file
        .nodesOfType("pair", "keyword_argument", "shorthand_property_identifier")
        .map((node) => node.child("value") ?? node)
        .filter(isContent)
        .map(codeAround);
  for (const code of places) {
    const [first] = code;
    if (!first || !doesWork(code)) continue;
    const branch: Branch = { kind: "rest", clause: first, head: first, subject: undefined, labels: [], code };
    const outlet = outletOf(branch);
    if (outlet) return toDispatched({ tool, anchor: nameNode, branch, outlet }, []);
  }
  return undefined;
}

function toDispatched({ tool, anchor, branch, outlet }: Candidate, siblings: Branch[]): Dispatched {
  const { clause, code, labels } = branch;
  const obstacle = branch.fallsThrough ? "its case runs on into the next one" : undefined;
  return {
    tool,
    anchor,
    extent:
      branch.kind === "if" || branch.kind === "conditional"
        ? (clause.child("consequence") ?? code[0] ?? clause)
        : clause,
    body: { kind: "own", fn: enclosingFunction(branch.head), code, results: outlet.results, obstacle },
    exits: outlet.results,
    guard(writer) {
      const other = labels.find((label) => label.node !== anchor);
      if (other) throw new Refusal(`its branch also serves ${other.name ?? other.node.text}`);
      return guardBranch(branch, outlet, writer);
    },
    check: () => assertFinished(branch, outlet),
    hasReader: siblings.some((it) => it.labels.some(({ name }) => name === READER_TOOL)),
    route: (writer) => ({
      edits: addReaderBranch(
        branch,
        outlet,
        siblings.flatMap((it) => (it.subject?.text === branch.subject?.text ? it.clause : [])),
        writer,
      ),
    }),
  };
}
