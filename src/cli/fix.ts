import { realpathSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { handlerBudget, handlersNamed } from "../analysis/tool-names";
import { applyChanges, type FileChange } from "../files/apply-changes";
import type { FixKind, HandlerInfo, Rewrite } from "../handlers/types";
import { readSource, type Source } from "../load/sources";
import { InputError } from "../model/input-error";
import { chooseFix, handlersIn } from "./handler-fixes";
import { budgetsFor } from "./options";
import { adviceAfterDecline, serverRewrite } from "./server-fix";
import { inert } from "./terminal";
import { updateUnder } from "./update-helper";

export interface FixOptions {
  tool?: string;
  as?: FixKind | "server";
  pageTokens?: number;
  updateHelper?: boolean;
  write?: boolean;
}

export async function fixHandler([file, another]: [string, ...string[]], options: FixOptions): Promise<void> {
  if (another !== undefined) throw new InputError("Give one file. Only --update-helper takes several paths.");
  const source = await readSource(file);
  const rewrite = await rewriteFor(source, options);
  const changes = changesFor(source, rewrite);
  if (options.write) await write(changes);
  else printDiff(changes);
  for (const note of rewrite.notes) console.error(inert(`Note: ${note}`));
  if (statSync(file).nlink > 1)
    console.error(inert(`Note: ${file} has hard links. One in another folder needs the helper there too.`));
}

export async function updateHelpers(paths: string[], options: FixOptions): Promise<void> {
  const { helpers, callers, edited, notes } = await updateUnder(paths);
  const changes = [
    ...helpers,
    ...callers.flatMap(({ path, text, edits }) => changesFor({ path, text }, { edits, helper: null })),
  ];
  if (changes.length + edited.length === 0) console.error("No helper is out of date.");
  else if (options.write) await write(changes);
  else printDiff(changes);
  for (const note of notes) console.error(inert(`Note: ${note}`));
  if (helpers.length > 0 && callers.length === 0)
    console.error("Note: Calls get the guide once this is run on the folder that holds them.");
  if (edited.length > 0)
    throw new InputError(edited.map(({ path, remedy }) => `${path}: ${remedy}`).join(" "));
}

async function rewriteFor(source: Source, { tool, as, pageTokens }: FixOptions): Promise<Rewrite> {
  const file = source.path;
  if ((as === "server") === (tool !== undefined))
    throw new InputError("Give either --tool NAME or --as server.");
  if (as === "server" || tool === undefined)
    return serverRewrite(source, await budgetsFor(file, { toolResult: pageTokens }));
  const handler = pickHandler(file, await handlersIn(source), tool);
  const tokens = pageTokens ?? handlerBudget(await budgetsFor(file, {}), handler.tool);
  const fix = await chooseFix(source, handler, tokens, as);
  if ("rewrite" in fix) return fix.rewrite;
  throw new InputError(`${handler.tool} in ${file}: ${fix.reason}${await adviceAfterDecline(file, handler)}`);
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

function rewritten(text: string, { edits }: Pick<Rewrite, "edits">): string {
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
  return edits.reduceRight(
    (result, edit) =>
      result.slice(0, edit.start) + edit.text.replace(/\r?\n/g, lineEnd) + result.slice(edit.end),
    text,
  );
}

/** The helper comes first, so that the file never imports what is not there. */
function changesFor(
  { path, text }: Pick<Source, "path" | "text">,
  rewrite: Omit<Rewrite, "notes">,
): FileChange[] {
  const { helper } = rewrite;
  return [
    ...(helper ? [{ path: helper.path, before: null, after: helper.text }] : []),
    { path: realpathSync(path), before: text, after: rewritten(text, rewrite) },
  ].map((change) => ({ ...change, path: relative(".", change.path) }));
}

async function write(changes: FileChange[]): Promise<void> {
  await applyChanges(changes);
  for (const { path, before } of changes)
    console.error(inert(`${before === null ? "Created" : "Changed"} ${path}`));
}

/** The helper comes last here, since it is long and the same every time. */
function printDiff(changes: FileChange[]): void {
  const diff = changes.toReversed().map(patch).join("");
  // A pipe gets the exact bytes, or the patch would not apply.
  process.stdout.write(process.stdout.isTTY ? diff.replace(/[^\t\r\n]+/g, inert) : diff);
}

function patch({ path, before, after }: FileChange): string {
  const name = path.replaceAll(sep, "/");
  const oldName = before === null ? "/dev/null" : `a/${name}`;
  return createTwoFilesPatch(oldName, `b/${name}`, before ?? "", after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
