import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { BudgetLayer } from "../analysis/budgets";
import { BUDGET_FILE_NAME, parseBudgetLayer, readBudgetFile } from "../config/budget-file";
import { Exceptions, type ExceptionLists } from "../config/exceptions";
import { saveResultBudget } from "../config/save-budget";
import { InputError } from "../model/input-error";
import { failureMessage } from "./failures";
import { withoutLinks } from "./plain-text";
import type { RunList } from "./runs/run-list";

const SECTION = "contextBudget";
const SETTINGS = ["toolResult", "perTool", "context", "models"];

/** The budgets that the settings and the workspace's budget file give. */
export class BudgetSource implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly watchedFolders = new Set<string>();
  /** The last complaint about each file or setting, so that none is repeated. */
  private readonly complaints = new Map<string, string>();
  private readonly subscriptions: { dispose(): unknown }[] = [
    this.changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(SECTION)) this.changed.fire();
    }),
  ];

  /** Files that got the first folder's budgets for want of their own. The list may yet find them. */
  private readonly homeless = new Set<string>();

  constructor(private readonly runList: RunList) {
    this.subscriptions.push(
      runList.onDidLook(() => {
        const found = [...this.homeless].filter((path) => runList.find(path)?.folder);
        for (const path of found) this.homeless.delete(path);
        if (found.length > 0) this.changed.fire();
      }),
    );
  }

  /** Weakest first. A broken layer is reported and left out. */
  async layersFor(resource: vscode.Uri): Promise<BudgetLayer[]> {
    const folder = this.folderOf(resource);
    const settings = SETTINGS.map((key) => this.readSetting(key, folder));
    return folder ? [...settings, await this.readFile(folder)] : settings;
  }

  /** Writes to the budget file that holds for this transcript. */
  async saveResultBudget(resource: vscode.Uri, tokens: number): Promise<void> {
    const folder = this.folderOf(resource);
    if (!folder) throw new InputError(`Open a folder first. The budget is saved in its ${BUDGET_FILE_NAME}.`);
    const file = vscode.Uri.joinPath(folder.uri, BUDGET_FILE_NAME);
    await saveResultBudget(file.fsPath, tokens);
    this.changed.fire();
    void vscode.window.showInformationMessage(
      withoutLinks(`Saved the budget in ${vscode.workspace.asRelativePath(file)}.`),
    );
  }

  async exceptionsFor(resource: vscode.Uri): Promise<Exceptions> {
    const folder = vscode.workspace.getWorkspaceFolder(resource);
    if (!folder) return new Exceptions();
    return new Exceptions(
      await this.readFile(folder),
      vscode.Uri.joinPath(folder.uri, BUDGET_FILE_NAME).fsPath,
    );
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** An agent keeps its logs outside the workspace, so a run belongs to the folder that it worked in. */
  private folderOf(resource: vscode.Uri): vscode.WorkspaceFolder | undefined {
    const { workspaceFolders = [] } = vscode.workspace;
    const worked = this.runList.find(resource.fsPath)?.folder;
    const folder = vscode.workspace.getWorkspaceFolder(worked ? vscode.Uri.file(worked) : resource);
    if (!folder && workspaceFolders.length > 1) this.homeless.add(resource.fsPath);
    return folder ?? workspaceFolders[0];
  }

  private readSetting(key: string, folder: vscode.WorkspaceFolder | undefined): BudgetLayer {
    const origin = `${key} of ${folder?.uri.toString() ?? "the window"}`;
    try {
      const value = vscode.workspace.getConfiguration(SECTION, folder ?? null).get(key);
      const layer = parseBudgetLayer({ [key]: value }, "Context Budget settings");
      this.complaints.delete(origin);
      return layer;
    } catch (error) {
      void this.complain(origin, `${failureMessage(error)} This setting is ignored until it is fixed.`, {
        title: "Open Settings",
        command: "workbench.action.openSettings",
        arguments: [`${SECTION}.${key}`],
      });
      return {};
    }
  }

  private async readFile(folder: vscode.WorkspaceFolder): Promise<BudgetLayer & ExceptionLists> {
    this.watch(folder);
    const file = vscode.Uri.joinPath(folder.uri, BUDGET_FILE_NAME);
    try {
      const layer = existsSync(file.fsPath) ? await readBudgetFile(file.fsPath) : {};
      this.complaints.delete(file.fsPath);
      return layer;
    } catch (error) {
      const cause = failureMessage(error).replace(file.fsPath, () => vscode.workspace.asRelativePath(file));
      void this.complain(file.fsPath, `${cause} This file is ignored until it is fixed.`, {
        title: "Open File",
        command: "vscode.open",
        arguments: [file],
      });
      return {};
    }
  }

  private watch(folder: vscode.WorkspaceFolder): void {
    if (this.watchedFolders.has(folder.uri.toString())) return;
    this.watchedFolders.add(folder.uri.toString());
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(folder, BUDGET_FILE_NAME),
    );
    const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete];
    this.subscriptions.push(watcher, ...events.map((event) => event(() => this.changed.fire())));
  }

  private async complain(origin: string, message: string, remedy: vscode.Command): Promise<void> {
    if (this.complaints.get(origin) === message) return;
    this.complaints.set(origin, message);
    if (await vscode.window.showWarningMessage(withoutLinks(message), remedy.title)) {
      await vscode.commands.executeCommand(remedy.command, ...((remedy.arguments ?? []) as unknown[]));
    }
  }
}
