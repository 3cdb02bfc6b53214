import { access, constants, mkdir, writeFile } from "node:fs/promises";
import { dirname, relative, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { handlerBudget, handlersNamed } from "../analysis/tool-names";
import type { FixKind, HandlerInfo, Rewrite } from "../handlers/types";
import { cannot, readSource, type Source } from "../load/sources";
import { InputError } from "../model/input-error";
import { chooseFix, handlersIn } from "./handler-fixes";
import { budgetsFor } from "./options";
import { inert } from "./terminal";

export interface FixOptions {
  tool: string;
  as?: FixKind;
  pageTokens?: number;
  write?: boolean;
}

export async function fixHandler(file: string, options: FixOptions): Promise<void> {
  const source = await readSource(file);
  const handler = pickHandler(file, await handlersIn(source), options.tool);
  const pageTokens = options.pageTokens ?? handlerBudget(await budgetsFor(file, {}), handler.tool);
  const fix = await chooseFix(source, handler, pageTokens, options.as);
  if ("reason" in fix) throw new InputError(`${handler.tool} in ${file}: ${fix.reason}`);

  if (options.write) await write(source, fix.rewrite);
  else printDiff(source, fix.rewrite);
  for (const note of fix.rewrite.notes) console.error(inert(`Note: ${note}`));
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

function rewritten(text: string, { edits }: Rewrite): string {
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
  return edits.reduceRight(
    (result, edit) =>
      result.slice(0, edit.start) + edit.text.replace(/\r?\n/g, lineEnd) + result.slice(edit.end),
    text,
  );
}

/** The helper comes first, so that the file never imports what is not there. */
async function write({ path, text }: Source, rewrite: Rewrite): Promise<void> {
  await access(path, constants.W_OK).catch(cannot("write", path));
  const { helper } = rewrite;
  if (helper) {
    await mkdir(dirname(helper.path), { recursive: true }).catch(cannot("write", helper.path));
    await writeFile(helper.path, helper.text, { flag: "wx" }).catch(cannot("write", helper.path));
    console.error(inert(`Created ${relative(".", helper.path)}`));
  }
  // In place, which keeps its mode, owner and links.
  await writeFile(path, rewritten(text, rewrite)).catch(cannot("write", path));
  console.error(inert(`Changed ${path}`));
}

function printDiff({ path, text }: Source, rewrite: Rewrite): void {
  const { helper } = rewrite;
  const diff =
    patch(path, text, rewritten(text, rewrite)) + (helper ? patch(helper.path, null, helper.text) : "");
  // A pipe gets the exact bytes, or the patch would not apply.
  process.stdout.write(process.stdout.isTTY ? diff.replace(/[^\t\r\n]+/g, inert) : diff);
}

function patch(path: string, before: string | null, after: string): string {
  const name = relative(".", path).replaceAll(sep, "/");
  const oldName = before === null ? "/dev/null" : `a/${name}`;
  return createTwoFilesPatch(oldName, `b/${name}`, before ?? "", after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}
