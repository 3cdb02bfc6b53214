// The thread that reads MCP configuration files and measures their servers.
import { homedir } from "node:os";
import { DEFAULT_BUDGETS } from "../../analysis/budgets";
import { isForFolder, offersTool, readClientConfig } from "../../mcp/config";
import type { Span } from "../../mcp/config-syntax";
import { inspectServer, type ServerSizes } from "../../mcp/inspect";
import { inputsOf, launchOf, type Input, type Surroundings } from "../../mcp/launch";
import { installLauncher, launcherPath } from "../../mcp/launcher";
import { unwrapEdits, wrapEdits, wrappedAt, type WrapChange } from "../../mcp/wrap-edits";
import { InputError } from "../../model/input-error";
import { serve } from "../worker/serve";

/** A server of a file, as far as the editor shows it. */
export interface ListedServer {
  /** Tells it from any other in its file. */
  id: string;
  name: string;
  anchor: Span;
  /** Its name and all that it holds. */
  span: Span;
  /** False for one that Claude Code keeps for a project that is not open. */
  isInScope: boolean;
  isPaged: boolean;
  /** What pages it, or stops paging it. */
  change: WrapChange;
  inputs: Input[];
}

export interface McpMethods {
  /** None while the text cannot be parsed. */
  serversIn: (path: string, text: string, folders: string[]) => Promise<ListedServer[]>;
  measure: (path: string, text: string, id: string, around: Surroundings) => Promise<ServerSizes>;
  installLauncher: (bundles: string) => Promise<void>;
}

function serversIn(path: string, text: string, folders: string[]): ListedServer[] {
  const config = readClientConfig(path, text, homedir());
  return config.servers.flatMap((server) => {
    const place = config.placeOf(server.keyPath);
    if (!place?.key) return [];
    const isPaged = wrappedAt(server) !== undefined;
    return {
      id: JSON.stringify(server.keyPath),
      name: server.name,
      anchor: place.key,
      span: { start: Math.min(place.key.start, place.start), end: place.end },
      isInScope: [...folders, homedir()].some((folder) => isForFolder(server, folder)),
      isPaged,
      change: isPaged ? unwrapEdits(config, server) : wrapEdits(config, server, launcherPath(homedir())),
      inputs: inputsOf(config, server),
    };
  });
}

async function measure(path: string, text: string, id: string, around: Surroundings): Promise<ServerSizes> {
  const config = readClientConfig(path, text, homedir());
  const server = config.servers.find(({ keyPath }) => JSON.stringify(keyPath) === id);
  if (!server) throw new InputError("That server is no longer in the file.");
  const launch = (): ReturnType<typeof launchOf> => launchOf(config, server, around);
  const offers = (tool: string): boolean => offersTool(server, tool);
  return inspectServer({ name: server.name, launch, offers }, { budgets: DEFAULT_BUDGETS });
}

serve<McpMethods>({
  serversIn(...args) {
    try {
      return Promise.resolve(serversIn(...args));
    } catch (error) {
      if (error instanceof InputError) return Promise.resolve([]);
      throw error;
    }
  },
  measure,
  installLauncher(bundles) {
    installLauncher(homedir(), bundles, process.execPath);
    return Promise.resolve();
  },
});
