import { realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { handlerBudget, handlersNamed } from "../analysis/tool-names";
import { plural } from "../analysis/wording";
import { applyChanges, type FileChange } from "../files/apply-changes";
import type { FixKind, HandlerInfo } from "../handlers/types";
import { readSource, type Source } from "../sources/sources";
import { toolSourcesUnder } from "../sources/tool-sources";
import { InputError } from "../model/input-error";
import { Batch } from "./fix-batch";
import { chooseFix, handlersIn, service } from "./handler-fixes";
import { budgetsFor } from "./options";
import { adviceAfterDecline, adviceAfterList, serverRewrite } from "./server-fix";
import { inert } from "./terminal";
import { updateUnder } from "./update-helper";

export interface FixOptions {
  tool?: string[];
  all?: boolean;
  as?: FixKind | "server";
  pageTokens?: number;
  updateHelper?: boolean;
  write?: boolean;
}

type ToolOptions = Pick<FixOptions, "pageTokens" | "write"> & { as?: FixKind };

export async function fixHandlers(paths: [string, ...string[]], options: FixOptions): Promise<void> {
  const { tool: tools, all, as, pageTokens } = options;
  if ((as === "server") === (tools !== undefined || all === true))
    throw new InputError("Give either --tool NAME or --as server, or else --all.");
  const toolOptions = { ...options, as: as === "server" ? undefined : as };
  if (all) return fixAll(paths, toolOptions);

  const [file, another] = paths;
  if (another !== undefined)
    throw new InputError("Give one file. Only --update-helper and --all take several paths.");
  const source = await readSource(file);
  const batch = new Batch();
  if (!tools)
    batch.add(source, await serverRewrite(source, await budgetsFor(file, { toolResult: pageTokens })));
  for (const tool of new Set(tools)) {
    const handler = pickHandler(file, await handlersIn(batch.current(source)), tool);
    const reason = await addFix(batch, source, [handler], toolOptions).then(([declined]) => declined?.reason);
    if (reason)
      throw new InputError(`${handler.tool} in ${file}: ${reason}${await adviceAfterDecline(file, handler)}`);
  }
  await finish(batch, options);
}

async function fixAll(paths: string[], options: ToolOptions): Promise<void> {
  service.project.keepLayout();
  const batch = new Batch();
  const declined: Declined[] = [];
  const seen = new Set<string>();
  let flagged = 0;
  let unknown = 0;
  for (const path of paths) {
    const walked = await toolSourcesUnder(path);
    for (const file of walked ?? [path]) {
      const source = await readSource(file).catch((error: unknown) => {
        if (!walked || !(error instanceof InputError)) throw error;
        console.error(inert(`Skipped: ${error.message}`));
      });
      if (!source || seen.has(realpathSync(file))) continue;
      seen.add(realpathSync(file));
      const handlers = await handlersIn(batch.current(source));
      const faulty = handlers.filter(({ faults }) => faults.length > 0);
      flagged += faulty.length;
      unknown += handlers.filter(({ verdict }) => verdict === "unknown").length;
      declined.push(...(await addFix(batch, source, faulty, options)));
    }
  }
  const fixed = flagged - declined.length;
  if (fixed > 0) await finish(batch, options);
  for (const { file, tool, reason } of declined)
    console.error(inert(`Not fixed: ${tool} in ${file}: ${reason}`));
  const advice = await adviceAfterList(
    declined.map((it) => ({ ...it, findings: it.faults, fixable: false })),
  );
  const summary = [
    flagged === 0
      ? "No tool is flagged."
      : `${options.write ? "Fixed" : "This fixes"} ${fixed} of ${plural(flagged, "flagged tool")}.`,
    unknown > 0 && `It leaves ${plural(unknown, "tool")} whose result could not be traced.`,
    advice,
  ];
  const message = summary.filter(Boolean).join(" ");
  if (flagged > 0 && fixed === 0) throw new InputError(message);
  console.error(inert(message));
}

type Declined = HandlerInfo & { file: string; reason: string };

/** Fixes these handlers of one file in turn, and returns those that it cannot. */
async function addFix(
  batch: Batch,
  source: Source,
  handlers: HandlerInfo[],
  options: ToolOptions,
): Promise<Declined[]> {
  if (handlers.length === 0) return [];
  const budgets = await budgetsFor(source.path, {});
  const declined: Declined[] = [];
  // Anchors are moved past each edit, where finding them anew would trace every tool once for each other.
  let starts = handlers.map(({ anchor }) => anchor.start);
  for (const [at, handler] of handlers.entries()) {
    const current = batch.current(source);
    const anchor = { ...handler.anchor, start: starts[at] ?? 0 };
    const tokens = options.pageTokens ?? handlerBudget(budgets, handler.tool);
    const fix = await chooseFix(current, { ...handler, anchor }, tokens, options.as, batch.texts);
    if ("reason" in fix) {
      // An earlier fix may have paged a function that is registered twice.
      const isDone =
        !("kind" in fix) &&
        !handler.isPaged &&
        (await handlersIn(current)).every(({ tool, isPaged }) => isPaged || tool !== handler.tool);
      if (!isDone) declined.push({ ...handler, file: source.path, reason: fix.reason });
      continue;
    }
    batch.add(current, fix.rewrite, handler.tool);
    starts = starts.map((start) =>
      fix.rewrite.edits.reduce(
        (moved, edit) => (edit.end <= start ? moved + edit.text.length - (edit.end - edit.start) : moved),
        start,
      ),
    );
  }
  return declined;
}

async function finish({ changes, notes }: Batch, options: Pick<FixOptions, "write">): Promise<void> {
  if (options.write) await write(changes);
  else printDiff(changes);
  for (const note of notes) console.error(inert(`Note: ${note}`));
  for (const { path, before } of changes) {
    if (before !== null && statSync(path).nlink > 1)
      console.error(inert(`Note: ${path} has hard links. One in another folder needs the helper there too.`));
  }
}

export async function updateHelpers(paths: string[], options: FixOptions): Promise<void> {
  const { helpers, callers, edited, notes } = await updateUnder(paths);
  const batch = new Batch();
  for (const caller of callers) batch.add(caller, { edits: caller.edits, helper: null, notes: [] });
  const changes = [...helpers, ...batch.changes];
  if (changes.length + edited.length === 0) console.error("No helper is out of date.");
  else if (options.write) await write(changes);
  else printDiff(changes);
  for (const note of notes) console.error(inert(`Note: ${note}`));
  if (helpers.length > 0 && callers.length === 0)
    console.error("Note: Calls get the guide once this is run on the folder that holds them.");
  if (edited.length > 0)
    throw new InputError(edited.map(({ path, remedy }) => `${path}: ${remedy}`).join(" "));
}

function pickHandler(file: string, handlers: HandlerInfo[], name: string): HandlerInfo {
  const named = handlersNamed(name, handlers);
  const [next, ...others] = named.filter(({ isPaged }) => !isPaged);
  if (next && others.length > 0) {
    const note = `Several handlers have this name. This is the one on line ${next.line}; once it is fixed, run again for the next.`;
    console.error(`Note: ${note}`);
  }
  const handler = next ?? named[0];
  if (handler) return handler;
  const known = [...new Set(handlers.map(({ tool }) => tool))].join(", ");
  throw new InputError(
    `${file} has no tool named ${name}. ${known ? `Its tools are: ${known}.` : "No tool handlers were found in it."}`,
  );
}

async function write(changes: FileChange[]): Promise<void> {
  await applyChanges(changes);
  for (const { path, before } of changes)
    console.error(inert(`${before === null ? "Created" : "Changed"} ${path}`));
}

/** A helper is long and the same every time, so it comes last, and a terminal gets one line for a new one. */
function printDiff(changes: FileChange[]): void {
  // A pipe gets the exact bytes, or the patch would not apply.
  const shown = (change: FileChange): string => {
    if (!process.stdout.isTTY) return patch(change);
    const lines = plural(change.after.trimEnd().split("\n").length, "line");
    const summary = `New file ${change.path}: the paging helper, ${lines}. Pipe this command to see it.\n`;
    return (change.before === null ? summary : patch(change)).replace(/[^\t\r\n]+/g, inert);
  };
  process.stdout.write(changes.toReversed().map(shown).join(""));
}

function patch({ path, before, after }: FileChange): string {
  const name = path.replaceAll(sep, "/");
  const oldName = before === null ? "/dev/null" : `a/${name}`;
  return createTwoFilesPatch(oldName, `b/${name}`, before ?? "", after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
