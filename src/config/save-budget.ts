import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { applyEdits, modify } from "jsonc-parser";
import { applyChanges } from "../files/apply-changes";
import { InputError } from "../model/input-error";
import { readBudgetFile } from "./budget-file";

/** Sets `toolResult` in a budget file, which it makes if need be. Comments and all else stay. */
export async function saveResultBudget(path: string, tokens: number): Promise<void> {
  const before = existsSync(path) ? await editableText(path) : null;
  const [, mark = "", text = ""] = /^(\ufeff?)(.*)$/s.exec(before ?? '{\n  "version": 1\n}\n') ?? [];
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const edits = modify(text, ["toolResult"], tokens, {
    formattingOptions: { insertSpaces: !indent.includes("\t"), tabSize: indent.length },
    // At the end it would come between the last key and that key's comment.
    getInsertionIndex: () => 0,
  });
  await applyChanges([{ path, before, after: mark + applyEdits(text, edits) }]);
}

async function editableText(path: string): Promise<string> {
  // Throws for a broken file, where an edit could land anywhere.
  await readBudgetFile(path);
  const bytes = await readFile(path);
  if (!isUtf8(bytes))
    throw new InputError(`${path} is not in UTF-8, so it was not changed. Set "toolResult" in it by hand.`);
  return bytes.toString();
}
