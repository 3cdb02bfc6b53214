// The fix that pages every tool of a server or an agent, where it is created.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { bareToolName, DEFAULT_BUDGETS } from "../../analysis/budgets";
import { handlerBudget } from "../../analysis/tool-names";
import { Refusal } from "../handler";
import { exportedName } from "../helper-names";
import { attempt, editsBetween, type FixSettings } from "../rewrite/fixes";
import { helperPlaceFor, type HelperPlace } from "../rewrite/helper-place";
import { HelperImports } from "../rewrite/imports";
import { STORAGE_NOTES } from "../rewrite/storage-notes";
import { applyEdits, styleOf, type Edit } from "../syntax/edits";
import type { SourceFile } from "../syntax/tree";
import type { Rewrite, Offer, ServerFixRequest } from "../types";
import { bind } from "./bind";
import { infoOf, isBound, type Creation } from "./creations";
import { dialectOf } from "./makers";

type Settings = Omit<FixSettings, "pageTokens"> & Pick<ServerFixRequest, "budgets">;

/** One fix for all of these creations, which are of one file. Undefined when none is left to fix. */
export function serverFixFor(creations: Creation[], settings: Settings): Offer | undefined {
  const open = creations.filter((creation) => !isBound(creation));
  const [first] = open;
  if (!first) return undefined;
  const { subject } = first.maker;
  const title = `Page every tool of ${open.length > 1 ? `the ${subject}s in this file` : `this ${subject}`}`;
  const outcome = attempt(() => build(first.call.node.file, open, settings));
  return outcome instanceof Refusal
    ? { title, reason: `It cannot be fixed because ${outcome.message}.` }
    : { title, rewrite: outcome };
}

function build(
  file: SourceFile,
  creations: Creation[],
  { parse, runtimeFolder, budgets }: Settings,
): Rewrite {
  const helper = helperPlaceFor(file, runtimeFolder);
  refuseOldHelper(helper, creations);
  const imports = new HelperImports(file);
  const options = optionsFor(file, budgets);

  // Two calls may share one object of options, which is then edited once.
  const edits = new Map<string, Edit>();
  const declined = new Map<Creation, Refusal>();
  for (const creation of creations) {
    const outcome = attempt(() => bind(creation, { name: imports.nameFor(creation.maker.binder), options }));
    if (outcome instanceof Refusal) declined.set(creation, outcome);
    else for (const edit of outcome) edits.set(JSON.stringify(edit), edit);
  }
  const [refusal] = declined.values();
  if (refusal && edits.size === 0) throw refusal;

  const wrapped = parse(applyEdits(file, [...edits.values()]));
  const text = applyEdits(wrapped, imports.edits(wrapped, helper));
  if (parse(text).errors.length > file.errors.length) throw new Refusal("the rewritten code would not parse");
  const left = Array.from(
    declined,
    ([creation, { message }]) =>
      `The ${creation.maker.subject} on line ${infoOf(creation).line} is left as it is, because ${message}.`,
  );
  return {
    edits: editsBetween(file.text, text),
    helper: helper.text === null ? null : { path: helper.path, text: helper.text },
    reading: { route: "reader", isNew: true },
    notes: [...helper.notes, ...left, ...notesFor(creations)],
  };
}

function refuseOldHelper({ path, text }: HelperPlace, creations: Creation[]): void {
  if (text !== null || !existsSync(path)) return;
  const own = readFileSync(path, "utf8");
  if (creations.every(({ call, maker }) => own.includes(exportedName(call.node.file, maker.binder)))) return;
  throw new Refusal(`its helper, ${basename(path)}, is too old. Replace it first, with fix --update-helper`);
}

/** Only what differs from the helper's defaults. */
function optionsFor(file: SourceFile, budgets: Settings["budgets"]): string {
  const dialect = dialectOf(file);
  const { quote } = styleOf(file);
  const { toolResult, perTool } = budgets;
  const own = [...new Set(Object.keys(perTool).map(bareToolName))]
    .filter((tool) => handlerBudget(budgets, tool) !== toolResult)
    .map((tool) => `${quote(tool)}: ${handlerBudget(budgets, tool)}`);
  const entries = [
    ...(toolResult === DEFAULT_BUDGETS.toolResult ? [] : [dialect.entry("tokens", String(toolResult))]),
    ...(own.length === 0 ? [] : [dialect.entry("budgets", dialect.dictionary(own))]),
  ];
  return entries.length === 0 ? "" : dialect.options(entries);
}

function notesFor(creations: Creation[]): string[] {
  return [...STORAGE_NOTES.reader, ...new Set(creations.flatMap(({ maker }) => maker.note ?? []))];
}
