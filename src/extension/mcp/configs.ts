// The MCP configuration files that the editor knows, and the way from a tool's name to its server in one.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import * as vscode from "vscode";
import { serverPrefixLength } from "../../analysis/tool-names";
import { rangeOf } from "../handlers/ranges";
import { plainLabel, withoutIcons } from "../plain-text";
import { WorkerClient } from "../worker/client";
import type { ListedServer, McpMethods } from "./worker";

const IN_PROJECT = [
  ".vscode/mcp.json",
  ".mcp.json",
  ".cursor/mcp.json",
  ".gemini/settings.json",
  ".codex/config.toml",
];
const IN_HOME = [".claude.json", ".copilot/mcp-config.json", ...IN_PROJECT.slice(2)];

/** Any scheme, since the editor opens its profile's file under one of its own. */
export const CONFIG_FILES: vscode.DocumentFilter[] = ["mcp.json", ...IN_PROJECT, ...IN_HOME].map((path) => ({
  pattern: `**/${path}`,
}));

interface ServerPlace {
  uri: vscode.Uri;
  server: ListedServer;
}

export class McpConfigs implements vscode.Disposable {
  private client: WorkerClient<McpMethods> | undefined;
  private readonly parsed = new WeakMap<
    vscode.TextDocument,
    { version: number; servers: Promise<ListedServer[]> }
  >();

  constructor(
    private readonly script: string,
    private readonly profileFile: vscode.Uri,
  ) {}

  /** Starts on first use, and again after a crash. */
  get worker(): WorkerClient<McpMethods> {
    return (this.client ??= new WorkerClient(this.script, { onCrash: () => (this.client = undefined) }));
  }

  serversIn(document: vscode.TextDocument): Promise<ListedServer[]> {
    const { version, uri } = document;
    const known = this.parsed.get(document);
    if (known?.version === version) return known.servers;
    const servers = this.worker.call("serversIn", uri.fsPath, document.getText(), openFolders());
    this.parsed.set(document, { version, servers });
    return servers;
  }

  /** The servers that a tool's name in a transcript may mean, those of the workspace first. */
  async find(tool: string): Promise<ServerPlace[]> {
    if (!tool.includes("_")) return [];
    const paths = [
      ...openFolders().flatMap((folder) => IN_PROJECT.map((path) => join(folder, path))),
      ...IN_HOME.map((path) => join(homedir(), path)),
      this.profileFile.fsPath,
    ];
    const places = await Promise.all(
      [...new Set(paths)].filter(existsSync).map((path) => this.placesIn(path)),
    );
    const inScope = places.flat().filter(({ server }) => server.isInScope);
    return serversOfTool(tool, inScope, ({ server }) => server.name);
  }

  /** False if the tool is of no known server. */
  async open(tool: string): Promise<boolean> {
    const items = (await this.find(tool)).map((place) => ({
      label: plainLabel(place.server.name),
      description: withoutIcons(vscode.workspace.asRelativePath(place.uri)),
      ...place,
    }));
    const title = `Servers for ${plainLabel(tool)}`;
    const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { title }) : items[0];
    if (chosen) {
      const document = await vscode.workspace.openTextDocument(chosen.uri);
      const { start } = rangeOf(document, chosen.server.anchor);
      await vscode.window.showTextDocument(document, {
        selection: new vscode.Range(start, start),
        preview: false,
      });
    }
    return items.length > 0;
  }

  dispose(): void {
    this.client?.stop();
  }

  private async placesIn(path: string): Promise<ServerPlace[]> {
    const uri = vscode.Uri.file(path);
    const open = vscode.workspace.textDocuments.find(
      (document) => document.uri.toString() === uri.toString(),
    );
    const text = open?.getText() ?? (await readFile(path).then(legacyHookDecode, () => ""));
    return (await this.worker.call("serversIn", path, text, openFolders())).map((server) => ({
      uri,
      server,
    }));
  }
}

/** `git_hub` hides `git` for the tool `mcp_git_hub_search`. */
export function serversOfTool<Server>(
  tool: string,
  servers: Server[],
  nameOf: (server: Server) => string,
): Server[] {
  const lengths = servers.map((server) => serverPrefixLength(tool, nameOf(server)));
  const longest = Math.max(1, ...lengths);
  return servers.filter((_, index) => lengths[index] === longest);
}

const openFolders = (): string[] => (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
