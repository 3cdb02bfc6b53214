// Keeps the code on disk whole after a fix, and after its undo or redo.
import { readFile } from "node:fs/promises";
import { parse } from "node:path";
import * as vscode from "vscode";
import type { Rewrite } from "../../handlers/types";
import { withoutLinks } from "../plain-text";

const { Undo, Redo } = vscode.TextDocumentChangeReason;
const FINISH_FIX_COMMAND = "contextBudget.finishFix";

interface AppliedFix {
  document: vscode.TextDocument;
  textBefore: string;
  /** The helper that the fix created. */
  helperPath: string | undefined;
  notes: string[];
}

/** The editor runs this once it has applied the action's edit. */
export function finishFixCommand(document: vscode.TextDocument, { helper, notes }: Rewrite): vscode.Command {
  const fix: AppliedFix = { document, textBefore: document.getText(), helperPath: helper?.path, notes };
  return { command: FINISH_FIX_COMMAND, title: "Finish the fix", arguments: [fix] };
}

export function followAppliedFixes(): vscode.Disposable {
  const helperFixes = new WeakMap<vscode.TextDocument, { textBefore: string; helperPath: string }>();
  return vscode.Disposable.from(
    vscode.commands.registerCommand(
      FINISH_FIX_COMMAND,
      async ({ document, textBefore, helperPath, notes }: AppliedFix) => {
        if (notes.length > 0) void vscode.window.showInformationMessage(withoutLinks(notes.join(" ")));
        if (helperPath === undefined) return;
        helperFixes.set(document, { textBefore, helperPath });
        await saveIfEmpty(helperPath);
      },
    ),
    vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
      const fix = helperFixes.get(document);
      if (fix && reason === Undo && document.getText() === fix.textBefore)
        void saveIfImporting(document, fix.helperPath);
      if (fix && reason === Redo) void saveIfEmpty(fix.helperPath);
    }),
  );
}

/** An edit creates the helper empty, and puts its text in an unsaved editor. */
async function saveIfEmpty(helperPath: string): Promise<void> {
  const saved = await readFile(helperPath).catch(() => null);
  if (saved?.length === 0) await (await vscode.workspace.openTextDocument(helperPath)).save();
}

/** Undo deletes the helper at once but saves nothing, which would leave an import of a missing file. */
async function saveIfImporting(document: vscode.TextDocument, helperPath: string): Promise<void> {
  const saved = await readFile(document.uri.fsPath, "utf8").catch(() => "");
  if (saved.includes(parse(helperPath).name)) await document.save();
}
