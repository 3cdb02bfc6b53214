import * as vscode from "vscode";
import type { LiveAlert } from "../../analysis/live-summary";
import type { ChartEditor } from "../chart-editor";
import { failureTrace } from "../failures";
import { showFailure } from "../workbench";
import type { LiveSession, RunSummary } from "./live-session";
import { alertMessage } from "./messages";

const SETTING = "contextBudget.live.notify";
const OPEN = "Open Chart";
const TURN_OFF = "Turn Off Notifications";

/** Once for each run when a result goes over budget, and once when its context does. */
export function notifyOverBudget(
  session: LiveSession,
  charts: ChartEditor,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const notified = new Set<string>();

  async function notify({ path, title }: RunSummary, alert: LiveAlert): Promise<void> {
    const key = `${alert.kind} ${path}`;
    if (notified.has(key) || vscode.workspace.getConfiguration().get(SETTING) === false) return;
    notified.add(key);
    const choice = await vscode.window.showWarningMessage(alertMessage(title, alert), OPEN, TURN_OFF);
    if (choice === OPEN) await charts.showRun(path, alert.kind === "result" ? alert.result : undefined);
    if (choice === TURN_OFF) await turnOff();
  }

  return session.onDidSummarize((run) => {
    if (!run.fileChanged) return;
    Promise.all(run.summary.alerts.map((alert) => notify(run, alert))).catch((error: unknown) => {
      log.warn(`A notification's button failed: ${failureTrace(error)}`);
      showFailure(error);
    });
  });
}

/** In the workspace if that is where they were turned on, because its value would win. */
async function turnOff(): Promise<void> {
  const settings = vscode.workspace.getConfiguration();
  const { Global, Workspace } = vscode.ConfigurationTarget;
  await settings.update(
    SETTING,
    false,
    settings.inspect(SETTING)?.workspaceValue === true ? Workspace : Global,
  );
}
