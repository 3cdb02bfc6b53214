// Keeps the code on disk whole after a fix, and after its undo or redo.
import { readFile } from "node:fs/promises";
import { parse } from "node:path";
import * as vscode from "vscode";
import type { Rewrite } from "../../handlers/types";
import { withoutLinks } from "../plain-text";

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
        // Unless the editor saves after a refactoring, the helper is still empty on disk.
        await (await vscode.workspace.openTextDocument(helperPath)).save();
      },
    ),
    vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
      const fix = reason === vscode.TextDocumentChangeReason.Undo ? helperFixes.get(document) : undefined;
      if (fix && document.getText() === fix.textBefore) void saveIfImporting(document, fix.helperPath);
    }),
  );
}

/** Undo deletes the helper at once but saves nothing, which would leave an import of a missing file. */
async function saveIfImporting(document: vscode.TextDocument, helperPath: string): Promise<void> {
  const saved = await readFile(document.uri.fsPath, "utf8").catch(() => "");
  if (saved.includes(parse(helperPath).name)) await document.save();
}
