// What follows a fix's edit. The helper is no part of that edit: undo would delete it under other files that use it.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { writeWhole } from "../../files/write-whole";
import type { Rewrite } from "../../handlers/types";
import { InputError } from "../../model/input-error";
import { withoutLinks } from "../plain-text";

/**
 * The fixes on offer for a file's present text, by its URI and then by the text that each leads to. An action's
 * command would come too late for the helper: the edit can be saved before it runs.
 */
const offers = new Map<string, { textBefore: string; rewrites: Map<string, Rewrite> }>();

/** A document has no BOM. */
const plain = (text: string): string => text.replace(/^\ufeff|\r/g, "");

/** Has the fix finished once its edit is applied, by whomever. The command only ticks the walkthrough's step. */
export function finishFixCommand(document: vscode.TextDocument, rewrite: Rewrite): vscode.Command {
  // The file that names a tool may need no change. Then the one with the most stands for the fix.
  const others = rewrite.edits.length === 0 ? (rewrite.elsewhere ?? []) : [];
  const [other] = others.toSorted((a, b) => b.edits.length - a.edits.length);
  const key = (other ? vscode.Uri.file(other.path) : document.uri).toString();
  const textBefore = other?.text ?? document.getText();
  const known = offers.get(key);
  const rewrites = known?.textBefore === textBefore ? known.rewrites : new Map<string, Rewrite>();
  const textAfter = (other ?? rewrite).edits.reduceRight(
    (text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end),
    textBefore,
  );
  offers.set(key, { textBefore, rewrites: rewrites.set(plain(textAfter), rewrite) });
  return { command: "setContext", title: "Finish the fix", arguments: ["contextBudget.hasAppliedFix", true] };
}

export function followAppliedFixes(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidCloseTextDocument(({ uri }) => offers.delete(uri.toString())),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const offer = offers.get(document.uri.toString());
      if (!offer || contentChanges.length === 0) return;
      offers.delete(document.uri.toString());
      const applied = offer.rewrites.get(plain(document.getText()));
      if (applied) void finishFix(document, offer.textBefore, applied);
    }),
  );
}

async function finishFix(
  document: vscode.TextDocument,
  textBefore: string,
  { edits, helper, notes, elsewhere = [] }: Rewrite,
): Promise<void> {
  try {
    if (helper) createHelper(helper);
  } catch (error) {
    const outcome =
      elsewhere.length === 0 && (await replaceText(document, textBefore))
        ? "The fix was taken back."
        : "Undo the fix: it has no helper.";
    void vscode.window.showErrorMessage(withoutLinks(`${outcome} ${(error as Error).message}`));
    return;
  }
  // Otherwise the user would see no change, and have no file to undo it in.
  if (edits.length === 0) void vscode.window.showTextDocument(document, { preview: false });
  const created = helper ? [`Created the helper ${basename(helper.path)}, which undo leaves in place.`] : [];
  const message = [...notes, ...created].join(" ");
  if (message) void vscode.window.showInformationMessage(withoutLinks(message));
}

/** At once, so that it is on disk before the edit can be saved. */
function createHelper({ path, text }: { path: string; text: string }): void {
  writeWhole({ path, content: text }, () => {
    if (existsSync(path) && readFileSync(path, "utf8") !== text)
      throw new InputError(`Another ${basename(path)} has appeared meanwhile. Try again.`);
  });
}

function replaceText(document: vscode.TextDocument, text: string): Thenable<boolean> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)), text);
  return vscode.workspace.applyEdit(edit);
}
