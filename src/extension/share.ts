// Writes what is on screen as a self-contained page.
import { homedir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { InputError } from "../model/input-error";
import type { ChartEditor } from "./chart-editor";
import { withoutLinks } from "./plain-text";
import { showFailure } from "./workbench";

export const SHARE_CHART = "contextBudget.shareChart";

const CONTENTS = [
  { label: "Without message text", detail: "Tool names and numbers", includeText: false },
  {
    label: "With message text",
    detail: "Every prompt and result, with any secret in them",
    includeText: true,
  },
];

export function registerShareChart(charts: ChartEditor): vscode.Disposable {
  return vscode.commands.registerCommand(SHARE_CHART, (uri: unknown) =>
    shareChart(charts, uri).catch(showFailure),
  );
}

async function shareChart(charts: ChartEditor, uri: unknown): Promise<void> {
  const document = uri instanceof vscode.Uri ? charts.documentOf(uri) : charts.activeDocument;
  if (document?.state.status !== "loaded") throw new InputError("Open a transcript's chart first.");
  const contents = await vscode.window.showQuickPick(CONTENTS, { title: "Share Chart as a Page" });
  if (!contents) return;
  await savePage(document.name.replace(/(?<=.)\.\w+(\.gz|\.zst)?$/, ""), document.uri, (path) =>
    document.reading.call("writeChartPage", path, document.budgets, contents.includeText),
  );
}

/** Suggests the workspace, and not the run's own folder, which may be an agent's or the extension's. */
export async function savePage(
  name: string,
  run: vscode.Uri,
  write: (path: string) => Promise<void>,
): Promise<void> {
  const folder = vscode.workspace.getWorkspaceFolder(run) ?? vscode.workspace.workspaceFolders?.[0];
  const target = await vscode.window.showSaveDialog({
    title: "Save the Page",
    defaultUri: vscode.Uri.file(join(folder?.uri.fsPath ?? homedir(), `${name}.html`)),
    filters: { "Web page": ["html"] },
  });
  if (!target) return;
  if (target.scheme !== "file")
    throw new InputError("A page can only be saved on the disk that has the run.");
  await write(target.fsPath);
  void vscode.window.showInformationMessage(
    withoutLinks(`Wrote ${basename(target.fsPath)}, which opens in any browser.`),
  );
}
