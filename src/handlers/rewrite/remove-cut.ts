// Takes a lossy cut out, so that paging has the whole text to work on.
import { dirname, relative } from "node:path";
import type { Frame } from "../flow/frames";
import { tailLength } from "../flow/slices";
import type { Cut, Flow } from "../flow/flow";
import { Refusal } from "../handler";
import { bindingOf } from "../syntax/bindings";
import { removeStatement, replace, type Edit } from "../syntax/edits";
import {
  asBinary,
  asCall,
  asConditional,
  interpolationsOf,
  literalText,
  outermost,
} from "../syntax/expressions";
import { enclosingFunction, isBlock, parametersOf, statementOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { asLengthTest, assumeShort, dropOperand, hasLimit } from "./length-tests";
import { isShared } from "./sharing";

const CUTTER_NAME = /trunc|clip|limit|cap(?![a-z])|shorten|trim|cut|clamp/i;
const MARKER = /^(\\n|\W)*(\.\.\.|…|(\w+ )?truncated)[^\n]{0,40}$/i;

export interface FileEdits {
  file: SourceFile;
  edits: Edit[];
}

/** Names the file too, unless it is `home`. */
export function lineOf({ file, start }: Node, home: SourceFile | undefined): string {
  const path = home && file.path !== home.path ? ` of ${relative(dirname(home.path), file.path)}` : "";
  return `line ${file.lineAt(start)}${path}`;
}

/** One step towards removing the cut. Some take two: first its length tests, then the slice. */
export function removeCut(cut: Cut, flow: Flow, code: Node[]): FileEdits {
  const cutter = cutterCall(cut);
  const { node, base, from, to } = cutter ?? cut.slice;
  const line = lineOf(node, code[0]?.file);
  const frames: Frame[] = [];
  for (let frame = cutter ? cut.frame?.caller : cut.frame; frame; frame = frame.caller) frames.push(frame);
  const shared = frames.find((frame) => isShared(frame, code));
  if (shared) throw new Refusal(`the cut on ${line} is in ${shared.call.name}, which other code uses too`);
  const isReached = [...code, ...frames.map(({ fn }) => fn)].some((part) => part.contains(node));
  if (!isReached && node.file.path !== code[0]?.file.path)
    throw new Refusal(`the cut on ${line} is in code that others may use too`);
  const scope = code.some((part) => part.contains(node)) ? code : [enclosingFunction(node) ?? []].flat();
  if (scope.length === 0 || isUsedElsewhere(node, flow)) {
    throw new Refusal(`the text that ${line} cuts is also used for something other than the result`);
  }

  const [test] = scope
    .flatMap((part) => part.descendants())
    .flatMap((it) => asLengthTest(it) ?? [])
    .filter(
      (it) =>
        hasLimit(it, (cutter ? undefined : tailLength(cut.slice)) ?? to ?? from) ||
        (guards(it.node, node) && it.node.text.includes(base.text)),
    );
  const folded = test ? assumeShort(test) : [];
  if (folded.length > 0) return { file: node.file, edits: folded };

  const twin = flow.cuts.find(
    ({ slice }) =>
      slice !== cut.slice && slice.base.text === base.text && statementOf(slice.node) === statementOf(node),
  );
  if (twin) throw new Refusal(`${line} keeps two parts of one text`);
  return { file: node.file, edits: removeSlice(node, base) };
}

/** The call of a function whose whole job is the cut, such as `truncate(text)`. Dropping the call leaves its other users alone. */
function cutterCall({ frame }: Cut): Cut["slice"] | undefined {
  const text = frame?.call.args[0];
  if (!frame || !text || !CUTTER_NAME.test(frame.call.name)) return undefined;
  const [first] = parametersOf(frame.fn).filter(({ pattern }) => pattern.text !== "self");
  const takesText =
    first &&
    frame.fn.text.match(
      new RegExp(`\\b${first.pattern.text.replace(/\W/g, ".")}(\\.(slice|substr|split)|\\[)`),
    );
  return takesText ? { node: frame.call.node, base: text, from: undefined, to: undefined } : undefined;
}

/** The short text may also feed a prompt or a database column, where the whole one would not fit. */
function isUsedElsewhere(cut: Node, flow: Flow, seen = new Set<Node>()): boolean {
  const assignment = cut.closest(
    (node) => node.is("variable_declarator") || node.type.includes("assignment"),
  );
  const name =
    assignment && statementOf(assignment) === statementOf(cut)
      ? (assignment.child("name") ?? assignment.child("left"))
      : undefined;
  const later = (name && bindingOf(name)?.references.filter(({ start }) => start > cut.end)) ?? [];
  return later.some((use) => {
    if (seen.has(use)) return false;
    if (flow.path.has(use)) return isUsedElsewhere(use, flow, seen.add(use));
    const call = use.closest((node) => asCall(node) !== undefined && statementOf(use).contains(node));
    const isArgument = call && !asCall(call)?.callee.contains(use);
    return Boolean(isArgument) && !/^(len|print|console\.|log|.*logger)/i.test(call?.text ?? "");
  });
}

/** Whether a test decides if `node` runs: as its condition, or by returning early just before it. */
function guards(test: Node, node: Node): boolean {
  const holder = outermost(test).parent;
  if (!holder || (!asConditional(holder) && !holder.is("if_statement"))) return false;
  return (
    holder.contains(node) ||
    (holder.parent === statementOf(node).parent && holder.end < node.start && /\breturn\b/.test(holder.text))
  );
}

function removeSlice(node: Node, base: Node): Edit[] {
  const call = asCall(node);
  if (call?.receiver === base && /^(read|fetchmany)$/.test(call.name)) {
    return [replace({ start: base.end, end: node.end }, call.name === "read" ? ".read()" : ".fetchall()")];
  }
  const { parent } = node;
  if (parent?.is("assignment", "assignment_expression") && parent.child("left")?.text === base.text) {
    const own = statementOf(node);
    const statement = ifAroundOnly(own) ?? own;
    if (statement.parent && statement.parent.children.length > 1 && own.children[0] === parent)
      return [removeStatement(statement)];
  }
  // An argument that takes the place of its call may bind more loosely than what is around it.
  const isLoose =
    base.field === null && (asBinary(base) ?? asConditional(base) ?? base.type.startsWith("await"));
  const isOperand = parent && (asBinary(parent) ?? node.field === "object");
  return [replace(node, isLoose && isOperand ? `(${base.text})` : bare(base, node)), ...removeMarker(node)];
}

/** The `if` that does nothing but run this statement when a setting is on. */
function ifAroundOnly({ parent: block }: Node): Node | undefined {
  const holder = block?.field === "consequence" && block.children.length === 1 ? block.parent : undefined;
  if (!holder?.is("if_statement") || holder.child("alternative")) return undefined;
  const isPlain = /^\(?[\w.]+\)?$/.test(holder.child("condition")?.text ?? "");
  return isPlain && holder.parent && isBlock(holder.parent) ? holder : undefined;
}

/** The "…" after a cut would claim that the whole text is not whole. */
function removeMarker({ parent, file, start }: Node): Edit[] {
  const sum = parent && asBinary(parent);
  if (sum?.left.start === start) {
    const isMarker = MARKER.test(literalText(sum.right) ?? "");
    return [(isMarker && dropOperand(sum.right)) || []].flat();
  }
  const template = parent?.is("template_substitution", "interpolation") ? parent.parent : undefined;
  if (!parent || !template || interpolationsOf(template).at(-1)?.start !== start) return [];
  const end = file.isPython ? (template.children.at(-1)?.start ?? 0) : template.end - 1;
  return MARKER.test(file.text.slice(parent.end, end)) ? [replace({ start: parent.end, end }, "")] : [];
}

/** `(await load()).slice(0, 9)` needs its parentheses no longer when it stands alone. */
function bare(base: Node, slice: Node): string {
  const standsAlone = slice.parent?.is(
    "return_statement",
    "pair",
    "variable_declarator",
    "assignment",
    "arguments",
    "argument_list",
  );
  const inner =
    base.is("parenthesized_expression") && standsAlone && !base.text.includes("\n")
      ? base.children[0]
      : undefined;
  return (inner ?? base).text;
}
