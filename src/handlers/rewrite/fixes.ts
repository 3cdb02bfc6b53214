// Which fixes suit a handler, best first.
import { isNamedForWriting } from "../../analysis/tool-effects";
import { diffLines } from "diff";
import { flowOf } from "../diagnose";
import { hasSideEffects } from "../flow/effects";
import { holdsList, isText, serialisedValue } from "../flow/kinds";
import { PAGE_PARAMETER, READER_TOOL, Refusal, type Handler } from "../handler";
import type { Edit } from "../syntax/edits";
import { statementOf } from "../syntax/functions";
import type { Parse } from "../syntax/parser";
import { FIX_KINDS, type Fix, type FixKind, type Rewrite } from "../types";
import { helperPlaceFor } from "./helper-place";
import { Draft, prepare, rewrite, type Prepared, type RewritePlan } from "./rewrite";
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

export function fixesFor(handler: Handler, settings: FixSettings): Fix[] {
  const fix = (kind: FixKind, outcome: Rewrite | Refusal): Fix => {
    const name = { kind, tool: handler.tool, title: TITLES[kind] };
    return outcome instanceof Refusal
      ? { ...name, reason: `It cannot be fixed because ${outcome.message}.` }
      : { ...name, rewrite: outcome };
  };
  const prepared = attempt(() => prepare(new Draft(handler, settings.parse)));
  if (prepared instanceof Refusal) return FIX_KINDS.map((kind) => fix(kind, prepared));

  const { draft, tails } = prepared;
  const leaves = carriersOf(draft.body).flatMap((carrier) => carrier.leaves);
  const wantsReader =
    handler.isGated ||
    handler.hasOutputSchema ||
    isNamedForWriting(handler.tool) ||
    hasSideEffects(draft.body.code);
  const isPlainText = leaves.length > 0 && leaves.every((leaf) => isText(leaf) && !serialisedValue(leaf));
  const routes: Record<FixKind, RewritePlan["route"][]> = {
    page: ["same-tool", "reader"],
    list: wantsReader ? ["reader", "same-tool"] : ["same-tool", "reader"],
    artifact: ["reader"],
  };

  const order: FixKind[] =
    tails.length === 0 && leaves.some((leaf) => holdsList(leaf)) ? ["list", "page"] : ["page", "list"];
  return (wantsReader ? ["artifact" as const, ...order] : [...order, "artifact" as const])
    .map((kind) => {
      if (kind === "list" && isPlainText) return fix(kind, new Refusal("it returns text, not a list"));
      let refusal: Refusal | undefined;
      for (const route of routes[kind]) {
        const outcome = attempt(() =>
          build(handler, prepared, { pager: kind === "list" ? "paginateList" : "paginate", route }, settings),
        );
        if (!(outcome instanceof Refusal)) return fix(kind, outcome);
        refusal ??= outcome;
      }
      return fix(kind, refusal ?? new Refusal("no route is open"));
    })
    .sort((a, b) => Number("reason" in a) - Number("reason" in b));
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
  const helper = helperPlaceFor(file, runtimeFolder);
  const text = rewrite(prepared, { ...choice, pageTokens, helper });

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
  const {
    cuts,
    snippets: [snippet],
  } = flowOf(original);
  if (snippet)
    notes.push(
      `The cap on each item, on line ${file.lineAt(snippet.node.start)}, stays. No page holds what it cuts.`,
    );
  if (cuts.length > 0)
    notes.push("The cut is gone. Check that no description or message still speaks of it.");
  return {
    edits: editsBetween(file.text, text),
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
