import * as vscode from "vscode";
import type { ChartEditor } from "./chart-editor";
import { tabUri } from "./workbench";
import type { ReadingMethods } from "./reading/worker";
import { WorkerClient } from "./worker/client";

/** Opens the given file, else the active editor's if that is a transcript, else the one the user picks. */
export async function openTranscript(
  given: unknown,
  charts: ChartEditor,
  workerScript: string,
): Promise<void> {
  const uri =
    given instanceof vscode.Uri ? given : ((await activeTranscript(workerScript)) ?? (await pickFile()));
  if (uri) await charts.show(uri);
}

async function activeTranscript(workerScript: string): Promise<vscode.Uri | undefined> {
  const uri = tabUri(vscode.window.tabGroups.activeTabGroup.activeTab);
  if (uri?.scheme !== "file") return undefined;
  const worker = new WorkerClient<ReadingMethods>(workerScript);
  const isTranscript = await worker.call("looksLikeTranscript", uri.fsPath).catch(() => false);
  worker.stop();
  return isTranscript ? uri : undefined;
}

async function pickFile(): Promise<vscode.Uri | undefined> {
  // No filter by name: the content decides what is a transcript.
  const picked = await vscode.window.showOpenDialog({
    title: "Open Transcript",
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return picked?.[0];
}
