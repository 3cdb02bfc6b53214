import * as vscode from "vscode";
import type { LiveSession } from "./live-session";
import { LIVE_VIEW_ID, LiveView, type LiveViewServices } from "./live-view";
import { fillStatus } from "./messages";
import { notifyOverBudget } from "./notifications";

const WARNING = new vscode.ThemeColor("statusBarItem.warningBackground");

/** The side panel's live view with its pin, the status bar item and the notifications. */
export function registerLiveView(session: LiveSession, services: LiveViewServices): vscode.Disposable {
  const { runList, charts, log } = services;
  let shownKind: string | undefined;
  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(LIVE_VIEW_ID, new LiveView(session, services)),
    showFillInStatusBar(session),
    notifyOverBudget(session, charts, log),
    session.onDidChange(() => {
      const kind = session.state ? (session.state.run.pinned ? "pinnedRun" : "run") : undefined;
      if (kind !== shownKind)
        void vscode.commands.executeCommand("setContext", "contextBudget.followed", kind);
      shownKind = kind;
    }),
    vscode.commands.registerCommand("contextBudget.pinRun", (row: unknown) =>
      runList.pin(typeof row === "string" ? row : session.path),
    ),
    vscode.commands.registerCommand("contextBudget.unpinRun", () => runList.pin(undefined)),
  );
}

function showFillInStatusBar(session: LiveSession): vscode.Disposable {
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
