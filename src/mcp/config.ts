// The servers that a client's configuration file lists.
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { isFields, type Fields } from "../runtime/kinds";
import { parseConfig, type ConfigText, type KeyPath } from "./config-syntax";

export interface ServerEntry {
  name: string;
  /** As written: variables are not expanded. */
  fields: Fields;
  keyPath: KeyPath;
  /** The project that it belongs to, if the file says so by its place or by a key. */
  folder: string | undefined;
  isDisabled: boolean;
}

export interface ClientConfig extends ConfigText {
  path: string;
  servers: ServerEntry[];
}

/** VS Code's own file and its settings; Claude Code, Cursor, Gemini CLI and Copilot; Codex. */
const SERVER_TABLES = [["servers"], ["mcp", "servers"], ["mcpServers"], ["mcp_servers"]];
const CLIENT_FOLDERS = [".vscode", ".cursor", ".gemini", ".codex"];
/** In Gemini CLI, Codex and Copilot. */
export const ALLOW_LISTS = ["includeTools", "enabled_tools", "tools"];
const DENY_LISTS = ["excludeTools", "disabled_tools"];

export const valueAt = (value: unknown, path: KeyPath): unknown =>
  path.reduce((holder, key) => (isFields(holder) ? holder[key] : undefined), value);

const entriesOf = (value: unknown): Array<[string, unknown]> =>
  isFields(value) && !Array.isArray(value) ? Object.entries(value) : [];

/** Throws an InputError if the text cannot be parsed. */
export function readClientConfig(path: string, text: string, home: string): ClientConfig {
  const config = parseConfig(path, text);
  const own = projectOf(resolve(path));
  const tables = [
    ...SERVER_TABLES.map((keys) => ({ keys, folder: own === home ? undefined : own })),
    // Claude Code keeps a user's servers for each project in its one file.
    ...entriesOf(valueAt(config.value, ["projects"])).map(([folder]) => ({
      keys: ["projects", folder, "mcpServers"],
      folder,
    })),
  ];
  const servers = tables.flatMap(({ keys, folder }) =>
    entriesOf(valueAt(config.value, keys)).map(([name, entry]): ServerEntry => {
      const fields = isFields(entry) ? entry : {};
      const isDisabled = fields["enabled"] === false || fields["disabled"] === true;
      return { name, fields, keyPath: [...keys, name], folder, isDisabled };
    }),
  );
  return { ...config, path, servers };
}

function projectOf(path: string): string | undefined {
  const folder = dirname(path);
  if (CLIENT_FOLDERS.includes(basename(folder))) return dirname(folder);
  return basename(path) === ".mcp.json" ? folder : undefined;
}

/** Whether the client would offer this tool of the server to its model. */
export function offersTool({ fields }: ServerEntry, tool: string): boolean {
  const lists = (keys: string[]): unknown[][] => keys.map((key) => fields[key]).filter(Array.isArray);
  return (
    lists(ALLOW_LISTS).every((list) => list.includes(tool) || list.includes("*")) &&
    !lists(DENY_LISTS).some((list) => list.includes(tool))
  );
}

/** False for a server that Claude Code keeps for another project. */
export function isForFolder({ keyPath, folder = "" }: ServerEntry, here: string): boolean {
  const way = relative(folder, here);
  return keyPath[0] !== "projects" || !(isAbsolute(way) || way.split(sep)[0] === "..");
}
