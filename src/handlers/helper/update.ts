// Tells an out-of-date helper from today's, and gives the calls that were written for it the guide.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { helperExportOf } from "../helper-names";
import { readText, realPathOf } from "../project/files";
import { perKey } from "../project/layout";
import { numberValue } from "../syntax/constants";
import { addItem, lineEnd, replace, type Edit } from "../syntax/edits";
import { asCall, type Call } from "../syntax/expressions";
import { statementOf } from "../syntax/functions";
import type { SourceFile } from "../syntax/tree";
import type { HelperUpdate, OutdatedHelper } from "../types";
import { headerOf, isEdited, templateOf, UPDATE_COMMAND } from "./header";
import { importedHelper } from "./imported";

/** Each fix of each tool asks for one, and they do not change while we run. */
export const templateAt = perKey((path) => readFileSync(path, "utf8"));

export function helperUpdateFor(file: SourceFile, runtimeFolder: string): HelperUpdate | undefined {
  if (headerOf(file.text)) {
    const outdated = outdatedHelper(realPathOf(file), readText(file.path), runtimeFolder);
    return (
      outdated && { outdated, anchor: { start: 0, end: lineEnd(file, 0) }, line: 1, edits: [], notes: [] }
    );
  }
  const imported = importedHelper(file);
  const text = imported?.path === undefined ? "" : readText(imported.path);
  if (!imported?.path || !headerOf(text)) return undefined;
  const outdated = outdatedHelper(imported.path, text, runtimeFolder);
  const calls = file
    .nodesOfType("call", "call_expression")
    .flatMap((node) => asCall(node) ?? [])
    .filter(({ callee }) => helperExportOf(callee)?.startsWith("paginate"));
  const edits = outdated && !outdated.after ? [] : calls.flatMap(withGuide);
  if (!outdated && edits.length === 0) return undefined;

  const { start, end } = statementOf(imported.name);
  const notes = /structured_?content/i.test(file.text) && edits.length > 0 ? [structureNote(file)] : [];
  return { outdated, anchor: { start, end }, line: file.lineAt(start), edits, notes };
}

const structureNote = ({ path, dialect }: SourceFile): string =>
  `A long list in ${basename(path)}'s structuredContent now stays whole. To page it, add an optional string to ` +
  `the output schema, and name it in the call's ${dialect.cased("pageField")}.`;

export function outdatedHelper(
  path: string,
  text: string,
  runtimeFolder: string,
): OutdatedHelper | undefined {
  const current = templateAt(join(runtimeFolder, templateOf(path, text)));
  const [own, today] = [headerOf(text), headerOf(current)];
  if (!own || !today || own.version > today.version || own.checksum === today.checksum) return undefined;
  const isReleased = own.version === 1;
  const why = isReleased
    ? "It can drop a part of structuredContent or of a LangChain artifact with no mark, and the model cannot search its pages."
    : "A newer one is at hand.";
  const facts = {
    path,
    severity: isReleased ? ("warning" as const) : ("info" as const),
    message: `The paging helper ${basename(path)} is out of date. ${why}`,
    before: text,
  };
  if (isEdited(text)) {
    const remedy = `It has been edited, so it is not replaced. Keep a copy, undo your edits, and run: ${UPDATE_COMMAND}`;
    return { ...facts, remedy };
  }
  const after = text.includes("\r\n") ? current.replace(/\r?\n/g, "\r\n") : current;
  return { ...facts, remedy: `Replace it with: ${UPDATE_COMMAND}`, after };
}

/** Only a call that is plainly of the released form: a value, a tool, and perhaps a number. */
function withGuide({ node, args, keywords }: Call): Edit[] {
  const list = node.child("arguments");
  const tokens = args[2];
  const isPlain =
    args.length >= 2 && args.length <= 3 && !args.some((it) => it.is("spread_element", "list_splat"));
  if (!list || !isPlain || keywords.some(({ key }) => key !== "tokens")) return [];
  if (node.file.dialect.takesKeywords) return addItem(list, "guide=True");
  if (!tokens) return addItem(list, "{ guide: true }");
  return numberValue(tokens) === undefined
    ? []
    : [replace(tokens, `{ guide: true, tokens: ${tokens.text} }`)];
}
