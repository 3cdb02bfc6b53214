import * as vscode from "vscode";
import { IGNORE_COMMENT, type HandlerInfo } from "../../handlers/types";

/** One action for each rule among a tool's findings. */
export function ignoreActions(
  document: vscode.TextDocument,
  { ignoring, anchor }: HandlerInfo,
  findings: vscode.Diagnostic[],
): vscode.CodeAction[] {
  const line = document.lineAt(document.positionAt(ignoring?.head ?? anchor.start).line);
  const indent = line.text.slice(0, line.firstNonWhitespaceCharacterIndex);
  const marker = /\.py$/i.test(document.uri.path) ? "#" : "//";
  const rules = new Set(findings.flatMap(({ code }) => (typeof code === "string" ? code : [])));
  return [...rules].map((rule) => {
    const action = new vscode.CodeAction(`Ignore ${rule} for this tool`, vscode.CodeActionKind.QuickFix);
    action.edit = new vscode.WorkspaceEdit();
    action.edit.insert(document.uri, line.range.start, `${indent}${marker} ${IGNORE_COMMENT} ${rule}\n`);
    action.diagnostics = findings.filter(({ code }) => code === rule);
    return action;
  });
}
