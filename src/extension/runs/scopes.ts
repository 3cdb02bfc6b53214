import * as vscode from "vscode";
import { excludesOf } from "../workbench";

/** Workspace folders that share their settings. */
export interface RunScope {
  folders: string[];
  glob: string | undefined;
  excludes: string[];
}

export const SCOPE_SETTINGS = ["contextBudget.runs", "files.exclude", "search.exclude"];

/** The workspace's folders, grouped so that those with the same settings are listed in one pass. */
export function runScopes(): RunScope[] {
  const scopes = new Map<string, RunScope>();
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    if (folder.uri.scheme !== "file") continue;
    const settings = settingsOf(folder);
    const key = JSON.stringify(settings);
    scopes.set(key, { ...settings, folders: [...(scopes.get(key)?.folders ?? []), folder.uri.fsPath] });
  }
  return [...scopes.values()];
}

function settingsOf(folder: vscode.WorkspaceFolder): Omit<RunScope, "folders"> {
  const glob = vscode.workspace.getConfiguration("contextBudget", folder).get("runs.glob");
  return { glob: typeof glob === "string" ? glob.trim() : undefined, excludes: excludesOf(folder) };
}
