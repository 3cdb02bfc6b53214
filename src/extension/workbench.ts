// What several features ask of the editor's window.
import * as vscode from "vscode";
import { editorPage } from "../view/page";
import { failureMessage } from "./failures";
import { withoutLinks } from "./plain-text";

/** Notifies the user. The message may quote a file, so its links are made inert. */
export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(failureMessage(error)));
}

/** Runs one of the bundles in `dist`, which is all that the page may read. */
export function showPage(webview: vscode.Webview, dist: vscode.Uri, bundle: string): void {
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = editorPage({
    scriptUri: asset(`${bundle}.js`),
    styleUri: asset(`${bundle}.css`),
    cspSource: webview.cspSource,
  });
}

export async function openModelSetting(): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openSettings", "contextBudget.models");
}

/** Tabs, unlike text editors, also cover custom editors and files too large for a TextDocument. */
export function tabUri(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom
    ? input.uri
    : undefined;
}

export async function closeTabsOf(uri: vscode.Uri): Promise<void> {
  const { tabGroups } = vscode.window;
  const tabs = tabGroups.all.flatMap((group) => group.tabs);
  await tabGroups.close(
    tabs.filter((tab) => tabUri(tab)?.toString() === uri.toString()),
    true,
  );
}

/** The globs that the editor's own search leaves out. */
export function excludesOf(folder: vscode.WorkspaceFolder): string[] {
  const settings = vscode.workspace.getConfiguration(undefined, folder);
  const excludes = { ...settings.get<object>("files.exclude"), ...settings.get<object>("search.exclude") };
  return Object.entries(excludes).flatMap(([glob, isOn]) => (isOn === true ? [glob] : []));
}
