import * as vscode from "vscode";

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
