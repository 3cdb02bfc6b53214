// The diagnostic on an out-of-date helper and on the files that import it, and the quick fix that replaces it.
import { basename } from "node:path";
import * as vscode from "vscode";
import { OUTDATED_HELPER, type HelperUpdate } from "../../handlers/types";
import { actionCommand } from "../action-commands";
import { DIAGNOSTIC_SOURCE, diagnosticFor } from "../diagnostic";
import { withoutLinks } from "../plain-text";
import type { HandlerInspector } from "./inspector";
import { rangeOf } from "./ranges";

const TITLE = "Update the paging helper";

export function helperDiagnostics(document: vscode.TextDocument, update?: HelperUpdate): vscode.Diagnostic[] {
  if (!update?.outdated) return [];
  const { severity, message, remedy, after } = update.outdated;
  const advice = after === undefined ? remedy : "A quick fix replaces it.";
  const finding = { rule: OUTDATED_HELPER, severity, message: `${message} ${advice}` };
  return [diagnosticFor(rangeOf(document, update.anchor), finding)];
}

export class HelperUpdates implements vscode.CodeActionProvider {
  constructor(
    private readonly inspector: HandlerInspector,
    private readonly onUpdated: () => void,
  ) {}

  async provideCodeActions(
    document: vscode.TextDocument,
    _range: vscode.Range,
    context: vscode.CodeActionContext,
  ): Promise<vscode.CodeAction[]> {
    const diagnostics = context.diagnostics.filter(
      ({ source, code }) => source === DIAGNOSTIC_SOURCE && code === OUTDATED_HELPER,
    );
    const update = diagnostics.length > 0 ? await this.inspector.helperUpdate(document) : undefined;
    if (update?.outdated?.after === undefined) return [];
    const action = new vscode.CodeAction(TITLE, vscode.CodeActionKind.QuickFix);
    action.command = actionCommand(TITLE, () => this.update(document));
    return [Object.assign(action, { diagnostics, isPreferred: true })];
  }

  /** The helper is written to the disk, outside undo, since other files may come to rely on the new one. */
  private async update(document: vscode.TextDocument): Promise<void> {
    const { uri, version } = document;
    const update = await this.inspector.helperUpdate(document);
    const { path, before = "", after } = update?.outdated ?? {};
    if (!update || path === undefined || after === undefined) return;
    try {
      if (vscode.workspace.textDocuments.some((open) => open.isDirty && open.uri.fsPath === path))
        throw new Error(`${basename(path)} has unsaved changes.`);
      const { applyChanges } = await import("../../files/apply-changes");
      await applyChanges([{ path, before, after }]);
    } catch (error) {
      void vscode.window.showErrorMessage(
        withoutLinks(`The helper was not updated. ${(error as Error).message}`),
      );
      return;
    }
    const edit = new vscode.WorkspaceEdit();
    for (const change of update.edits) edit.replace(uri, rangeOf(document, change), change.text);
    const isGuided =
      edit.size > 0 && document.version === version && (await vscode.workspace.applyEdit(edit));
    this.onUpdated();
    const done = `Updated ${basename(path)}${isGuided ? ", and this file's calls now ask for the guide" : ""}.`;
    const rest = `To give ${isGuided ? "other files'" : "your"} calls the guide, run: context-budget fix . --update-helper`;
    void vscode.window.showInformationMessage(withoutLinks([done, ...update.notes, rest].join(" ")));
  }
}
