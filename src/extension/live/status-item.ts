import * as vscode from "vscode";
import type { LiveSession } from "./live-session";
import { LIVE_VIEW_ID } from "./live-view";
import { fillStatus } from "./messages";

const WARNING = new vscode.ThemeColor("statusBarItem.warningBackground");

export function showFillInStatusBar(session: LiveSession): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("contextBudget.fill", vscode.StatusBarAlignment.Right);
  item.name = "Context Budget";
  item.command = { command: `${LIVE_VIEW_ID}.focus`, title: "Show the Live View" };

  function update(): void {
    const status = fillStatus(session.state);
    if (!status) {
      item.hide();
      return;
    }
    item.text = status.text;
    item.tooltip = status.tooltip;
    item.backgroundColor = status.isPastBudget ? WARNING : undefined;
    item.show();
  }
  return vscode.Disposable.from(item, session.onDidChange(update));
}
