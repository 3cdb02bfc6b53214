// What follows a fix's edit. The helper is no part of that edit: undo would delete it under other files that use it.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Rewrite } from "../../handlers/types";
import { withoutLinks } from "../plain-text";

const FINISH_FIX_COMMAND = "contextBudget.finishFix";

interface AppliedFix extends Rewrite {
  document: vscode.TextDocument;
  /** The document as it was before the edit. */
  before: { version: number; text: string };
}

/** The editor runs this once it has applied the action's edit. */
export function finishFixCommand(document: vscode.TextDocument, rewrite: Rewrite): vscode.Command {
  const before = { version: document.version, text: document.getText() };
  const fix: AppliedFix = { ...rewrite, document, before };
  return { command: FINISH_FIX_COMMAND, title: "Finish the fix", arguments: [fix] };
}

export function followAppliedFixes(): vscode.Disposable {
  return vscode.commands.registerCommand(FINISH_FIX_COMMAND, finishFix);
}

async function finishFix(fix: AppliedFix): Promise<void> {
  const { helper, notes } = fix;
  try {
    if (helper) {
      const { applyChanges } = await import("../../files/apply-changes");
      await applyChanges([{ path: helper.path, before: null, after: helper.text }]);
    }
  } catch (error) {
    const outcome = (await takeBack(fix)) ? "The fix was taken back." : "Undo the fix: it has no helper.";
    void vscode.window.showErrorMessage(withoutLinks(`${outcome} ${(error as Error).message}`));
    return;
  }
  void vscode.commands.executeCommand("setContext", "contextBudget.hasAppliedFix", true);
  const created = helper ? [`Created the helper ${basename(helper.path)}, which undo leaves in place.`] : [];
  const message = [...created, ...notes].join(" ");
  if (message) void vscode.window.showInformationMessage(withoutLinks(message));
}

/** Not if the user has typed since. */
async function takeBack({ document, before }: AppliedFix): Promise<boolean> {
  if (document.version !== before.version + 1) return false;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)),
    before.text,
  );
  return vscode.workspace.applyEdit(edit);
}
