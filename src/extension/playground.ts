import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { writeWhole } from "../files/write-whole";
import { copyPlayground, isVacant } from "../playground/copy";
import type { ChartEditor } from "./chart-editor";
import { showFailure } from "./workbench";

export const CREATE_PLAYGROUND = "contextBudget.createPlayground";
const FOLDER_NAME = "example-agent";

export function registerPlayground(context: vscode.ExtensionContext, charts: ChartEditor): vscode.Disposable {
  /** Holds the path of a new copy, for the window that opens it. */
  const note = join(context.globalStorageUri.fsPath, "new-playground.v1");

  async function create(): Promise<void> {
    const [picked] =
      (await vscode.window.showOpenDialog({
        title: "Choose a Folder for the Example Agent",
        openLabel: "Copy Here",
        canSelectFolders: true,
        canSelectFiles: false,
      })) ?? [];
    if (!picked) return;
    const folder = vscode.Uri.file(await placeIn(picked.fsPath));
    await copyPlayground(folder.fsPath);
    if (isOpen(folder.fsPath)) return welcome(folder.fsPath);
    await mkdir(dirname(note), { recursive: true });
    writeWhole({ path: note, content: folder.fsPath });
    const forceNewWindow = vscode.workspace.workspaceFolders !== undefined;
    await vscode.commands.executeCommand("vscode.openFolder", folder, { forceNewWindow });
  }

  async function welcome(folder: string): Promise<void> {
    // A new window may not know which steps the last one ticked off.
    await vscode.commands.executeCommand("setContext", "contextBudget.hasPlayground", true);
    const category = `${context.extension.id}#start`;
    await vscode.commands.executeCommand("workbench.action.openWalkthrough", { category, step: "fix" });
    // As a preview, its tab would give way to the first file that is opened.
    await vscode.commands.executeCommand("workbench.action.keepEditor");
    await charts.show(vscode.Uri.file(join(folder, "transcript.json")));
  }

  async function welcomeIfNew(): Promise<void> {
    const folder = await readFile(note, "utf8").catch(() => undefined);
    if (folder === undefined || !isOpen(folder)) return;
    await rm(note, { force: true });
    await welcome(folder);
  }

  welcomeIfNew().catch(showFailure);
  return vscode.commands.registerCommand(CREATE_PLAYGROUND, () => create().catch(showFailure));
}

function isOpen(folder: string): boolean {
  return vscode.workspace.workspaceFolders?.some(({ uri }) => uri.fsPath === folder) ?? false;
}

/** The folder itself if it is empty, else a new one inside it. */
async function placeIn(parent: string): Promise<string> {
  if (await isVacant(parent)) return parent;
  let folder = join(parent, FOLDER_NAME);
  for (let number = 2; existsSync(folder); number++) folder = join(parent, `${FOLDER_NAME}-${number}`);
  return folder;
}
