import * as vscode from "vscode";
import { SOURCE_GLOB } from "../../sources/source-globs";
import { excludesOf } from "../workbench";
import type { SearchScope } from "./worker/protocol";

export function workspaceScope(): SearchScope {
  const { workspaceFolders = [] } = vscode.workspace;
  return {
    folders: workspaceFolders.map((folder) => ({ path: folder.uri.fsPath, excludes: excludesOf(folder) })),
    unsaved: unsavedTexts(),
  };
}

export function unsavedTexts(): Map<string, string> {
  const unsaved = vscode.workspace.textDocuments.filter(
    (document) =>
      document.isDirty && vscode.languages.match({ scheme: "file", pattern: SOURCE_GLOB }, document),
  );
  return new Map(unsaved.map((document) => [document.uri.fsPath, document.getText()]));
}
