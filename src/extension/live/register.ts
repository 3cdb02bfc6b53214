import * as vscode from "vscode";
import type { BudgetSource } from "../budget-source";
import { LiveSession } from "./live-session";
import { LIVE_VIEW_ID, LiveView, type LiveViewServices } from "./live-view";
import { notifyOncePerRun } from "./notifications";
import { showFillInStatusBar } from "./status-item";

/** The side panel's live view, the status bar item and the notification. */
export function registerLiveView(
  services: LiveViewServices & { budgetSource: BudgetSource },
): vscode.Disposable {
  const { dist, runList, budgetSource, charts, log } = services;
  const workerScript = vscode.Uri.joinPath(dist, "node/live-worker.mjs").fsPath;
  const session = new LiveSession(runList, { workerScript, budgetSource, log });
  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(LIVE_VIEW_ID, new LiveView(session, services)),
    showFillInStatusBar(session),
    notifyOncePerRun(session, charts, log),
    session,
  );
}
