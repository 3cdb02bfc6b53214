import * as vscode from "vscode";
import type { Fix } from "../../handlers/types";
import type { ToolHome } from "../../view/protocol";
import type { McpConfigs } from "../mcp/configs";
import { plainLabel, withoutIcons } from "../plain-text";
import { CREATE_PLAYGROUND } from "../playground";
import type { HandlerInspector } from "./inspector";
import type { HandlerPlace } from "./worker/protocol";
import { workspaceScope } from "./workspace-scope";

/** Goes from a tool's name in a transcript to its handler in the workspace, or else to its MCP server's entry. */
export class HandlerLocator {
  constructor(
    private readonly inspector: HandlerInspector,
    private readonly configs: McpConfigs,
    private readonly example: vscode.Uri,
  ) {}

  /** What `open` would show. */
  async homeOf(tool: string, run?: vscode.Uri): Promise<ToolHome | null> {
    if ((await this.find(tool)).length > 0) return "handler";
    if (this.isExample(run)) return "playground";
    return (await this.configs.find(tool)).length > 0 ? "server" : null;
  }

  private isExample(run: vscode.Uri | undefined): boolean {
    return run?.fsPath === this.example.fsPath;
  }

  private async find(tool: string): Promise<HandlerPlace[]> {
    const scope = workspaceScope();
    return scope.folders.length === 0 ? [] : this.inspector.search(tool, scope);
  }

  /** Undefined if there is no handler, or the user picks none. */
  async open(tool: string, run?: vscode.Uri): Promise<HandlerPlace | undefined> {
    const name = plainLabel(tool);
    const places = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: `Looking for the handler of ${name}` },
      () => this.find(tool),
    );
    if (places.length === 0 && this.isExample(run)) await vscode.commands.executeCommand(CREATE_PLAYGROUND);
    else if (places.length === 0 && !(await this.configs.open(tool)))
      void vscode.window.showInformationMessage(noHandlerMessage(name));
    const place = places.length > 1 ? await pickPlace(name, places) : places[0];
    if (place) await show(place);
    return place;
  }

  fixesAt(document: vscode.TextDocument, place: HandlerPlace, pageTokens: number): Promise<Fix[]> {
    const offset = document.offsetAt(startOf(place));
    return this.inspector.fixes(document, { offset, tool: place.tool, pageTokens });
  }
}

function startOf({ line, column }: HandlerPlace): vscode.Position {
  return new vscode.Position(line - 1, column - 1);
}

/** Not `showTextDocument`, after which the document and its findings outlive the tab by minutes. */
async function show(place: HandlerPlace): Promise<void> {
  const { path } = place;
  const start = startOf(place);
  const visible = vscode.window.visibleTextEditors.find(({ document }) => document.uri.fsPath === path);
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), {
    selection: new vscode.Range(start, start),
    viewColumn: visible?.viewColumn,
    preview: false,
  });
}

function noHandlerMessage(name: string): string {
  return vscode.workspace.workspaceFolders?.length
    ? `No handler for "${name}" was found in this workspace. The tool may be built into the agent, or its code may be in another folder.`
    : `Open the folder with the agent's code to find the handler for "${name}".`;
}

async function pickPlace(name: string, places: HandlerPlace[]): Promise<HandlerPlace | undefined> {
  const items = places.map((place) => ({
    label: withoutIcons(`${vscode.workspace.asRelativePath(place.path)}:${place.line}`),
    description: place.framework,
    place,
  }));
  return (await vscode.window.showQuickPick(items, { title: `Handlers for ${name}` }))?.place;
}
