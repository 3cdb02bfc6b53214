// Which fixes suit a handler, best first.
import { basename } from "node:path";
import { isNamedForWriting } from "../../analysis/tool-effects";
import { diffLines } from "diff";
import { hasSideEffects } from "../flow/effects";
import { holdsList, isText, serialisedValue } from "../flow/kinds";
import { codeFileOf, PAGE_PARAMETER, READER_TOOL, Refusal, type Handler } from "../handler";
import type { Edit } from "../syntax/edits";
import { statementOf } from "../syntax/functions";
import type { Parse } from "../syntax/parser";
import { FIX_KINDS, type Fix, type FixKind, type FixRequest, type Rewrite, type Route } from "../types";
import { Draft } from "./draft";
import { helperPlaceFor } from "./helper-place";
import { lineOf } from "./remove-cut";
import { prepare, rewrite, type Prepared, type RewritePlan } from "./rewrite";
import { carriersOf } from "./targets";

const TITLES: Record<FixKind, string> = {
  page: "Paginate with a reference",
  list: "Return the first items, with a reference to the rest",
  artifact: `Store as an artifact, read through ${READER_TOOL}`,
};

export interface FixSettings {
  parse: Parse;
  pageTokens: number;
  /** Holds the helper's sources. */
  runtimeFolder: string;
}

export function fixesFor(handler: Handler, settings: FixSettings, only?: FixRequest["only"]): Fix[] {
  const fix = (kind: FixKind, outcome: Rewrite | Refusal): Fix => {
    const name = { kind, tool: handler.tool, title: TITLES[kind] };
    return outcome instanceof Refusal
      ? { ...name, reason: `It cannot be fixed because ${outcome.message}.` }
      : { ...name, rewrite: outcome };
  };
  const prepared = attempt(() => prepare(new Draft(handler, settings.parse)));
  const isWanted = (kind: FixKind): boolean => only === undefined || only === "preferred" || only === kind;
  if (prepared instanceof Refusal) return FIX_KINDS.filter(isWanted).map((kind) => fix(kind, prepared));

  const fixes: Fix[] = [];
  prepared.draft.inProject(() => {
    for (const { kind, routes } of plansFor(handler, prepared).filter((it) => isWanted(it.kind))) {
      const pager = kind === "list" ? "paginateList" : "paginate";
      let outcome: Rewrite | Refusal | undefined;
      for (const route of routes) {
        const next = attempt(() => build(handler, prepared, { pager, route }, settings));
        if (outcome === undefined || !(next instanceof Refusal)) outcome = next;
        if (!(next instanceof Refusal)) break;
      }
      fixes.push(fix(kind, outcome ?? new Refusal("it returns text, not a list")));
      if (only && fixes.some((it) => "rewrite" in it)) return;
    }
  });
  return fixes.sort((a, b) => Number("reason" in a) - Number("reason" in b));
}

/** The kinds of fix, and the routes to try for each, best first. */
function plansFor(handler: Handler, { draft, tails }: Prepared): Array<{ kind: FixKind; routes: Route[] }> {
  const leaves = carriersOf(draft.body).flatMap((carrier) => carrier.leaves);
  const wantsReader =
    handler.isGated ||
    handler.hasOutputSchema ||
    isNamedForWriting(handler.tool) ||
    hasSideEffects(draft.body.code);
  const isPlainText = leaves.length > 0 && leaves.every((leaf) => isText(leaf) && !serialisedValue(leaf));
  const routes: Record<FixKind, Route[]> = {
    page: ["same-tool", "reader"],
    list: wantsReader ? ["reader", "same-tool"] : ["same-tool", "reader"],
    artifact: ["reader"],
  };

  const order: FixKind[] =
    tails.length === 0 && leaves.some((leaf) => holdsList(leaf)) ? ["list", "page"] : ["page", "list"];
  const kinds: FixKind[] = wantsReader ? ["artifact", ...order] : [...order, "artifact"];
  return kinds.map((kind) => ({ kind, routes: kind === "list" && isPlainText ? [] : routes[kind] }));
}

export function attempt<T>(step: () => T): T | Refusal {
  try {
    return step();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

function build(
  original: Handler,
  prepared: Prepared,
  choice: Pick<RewritePlan, "pager" | "route">,
  { pageTokens, runtimeFolder }: FixSettings,
): Rewrite {
  const { file } = original.anchor;
  if (choice.route === "same-tool" && original.hasOutputSchema)
    throw new Refusal("a later page would not fit its output schema");
  const helper = helperPlaceFor(codeFileOf(original), runtimeFolder);
  const { draft, reading } = rewrite(prepared, { ...choice, pageTokens, helper, runtimeFolder });

  const notes = [...helper.notes];
  if (original.framework === "by-hand") {
    notes.push(
      `Add an optional string ${PAGE_PARAMETER} to this tool's schema, and pass it to the function. Other callers get pages too.`,
    );
  }
  if (choice.route === "reader" && !file.text.includes(READER_TOOL)) {
    notes.push(`If another file lists the tools that the model may use, add ${READER_TOOL} there.`);
  }
  if (
    choice.route === "same-tool" &&
    original.framework === "ai-sdk" &&
    statementOf(original.extent).is("export_statement")
  ) {
    notes.push(
      `The pages tell the model to call ${original.tool}. If its key in \`tools\` is another, change that name.`,
    );
  }
  const [snippet] = prepared.found.snippets;
  if (snippet)
    notes.push(`The cap on each item, on ${lineOf(snippet.node, file)}, stays. No page holds what it cuts.`);
  const elsewhere = [...draft.elsewhere].map(([path, { before, after }]) => ({
    path,
    text: before,
    edits: editsBetween(before, after),
  }));
  const cutIn = new Set(prepared.found.cuts.map(({ slice }) => slice.node.file.path));
  for (const { path } of elsewhere) {
    notes.push(
      cutIn.has(path)
        ? `The cut was in ${basename(path)}, in code that nothing else in the project uses.`
        : `The fix changes ${basename(path)} too.`,
    );
  }
  if (prepared.found.cuts.length > 0)
    notes.push("The cut is gone. Check that no description or message still speaks of it.");
  return {
    edits: editsBetween(file.text, draft.file.text),
    elsewhere,
    reading,
    helper: helper.text === null ? null : { path: helper.path, text: helper.text },
    notes,
  };
}

export function editsBetween(before: string, after: string): Edit[] {
  const edits: Edit[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(before, after)) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const start = edits.at(-1)?.end === offset ? edits.pop() : undefined;
      edits.push({ start: start?.start ?? offset, end, text: (start?.text ?? "") + (added ? value : "") });
    }
    offset = end;
  }
  return edits;
}
