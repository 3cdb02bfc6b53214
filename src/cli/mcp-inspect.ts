import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { exactTokens, plural } from "../analysis/wording";
import { isForFolder, offersTool, readClientConfig } from "../mcp/config";
import {
  inspectServers,
  type ServerSizes,
  type ServerToInspect,
  type ToolCall,
  type ToolSize,
} from "../mcp/inspect";
import { httpUrl, launchOf } from "../mcp/launch";
import { InputError } from "../model/input-error";
import type { Family } from "../runtime/weights";
import { budgetsFor } from "./options";
import { inert, printJson, styled, table, tell, type Column } from "./terminal";

export interface InspectFlags {
  url?: string;
  config?: string;
  server?: string[];
  call?: ToolCall[];
  budget?: number;
  timeout?: number;
  family?: Family;
  json?: boolean;
}

export async function inspect(command: string[], flags: InspectFlags): Promise<void> {
  const { call: calls = [], family = "o200k" } = flags;
  const budgets = await budgetsFor(flags.config ?? "./*", { toolResult: flags.budget });
  const named = (await serversNamed(command, flags)).map((server) => ({ ...server, calls }));
  const servers = await inspectServers(named, { budgets, family, timeoutSeconds: flags.timeout });

  if (flags.json) printJson({ version: 1, basis: "estimated", family, servers });
  else console.log([...servers.flatMap(serverLines), ...footer(servers, family)].join("\n"));

  const failed = servers.filter(({ error }) => error !== undefined);
  if (failed.length > 0)
    throw new InputError(failed.map(({ name, error }) => `${name} failed. ${error ?? ""}`).join("\n"));
  const tools = new Set(servers.flatMap((server) => server.tools.map(({ name }) => name)));
  const missing = calls.find(({ tool }) => !tools.has(tool));
  if (missing) throw new InputError(`There is no tool ${missing.tool} to call.`);
}

async function serversNamed([command, ...args]: string[], flags: InspectFlags): Promise<ServerToInspect[]> {
  const { url, config, server: names } = flags;
  if ([command, url, config].filter((way) => way !== undefined).length !== 1)
    throw new InputError("Name the server in one way: a command after --, --url or --config.");
  if (config !== undefined) return serversIn(config, names);
  if (names) throw new InputError("--server goes with --config.");
  if (command !== undefined) return [{ launch: () => ({ command, args, env: process.env }) }];
  const remote = { url: httpUrl(url ?? ""), headers: {} };
  return [{ launch: () => remote }];
}

async function serversIn(path: string, names: string[] | undefined): Promise<ServerToInspect[]> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new InputError(`Cannot read ${path}: ${(error as Error).message}`);
  });
  const config = readClientConfig(path, legacyHookDecode(bytes), homedir());
  const workingFolder = process.cwd();
  const listed = config.servers.filter((server) => isForFolder(server, workingFolder));
  if (listed.length === 0)
    throw new InputError(
      `${path} lists no MCP server${config.servers.length > 0 ? " for this folder" : ""}.`,
    );
  const unknown = names?.find((name) => !listed.some((server) => server.name === name));
  if (unknown !== undefined)
    throw new InputError(
      `${path} has no server ${unknown}. It has: ${listed.map(({ name }) => name).join(", ")}.`,
    );

  for (const { name, isDisabled } of names ? [] : listed)
    if (isDisabled) tell(`${name} is turned off, so it is not started. Name it with --server to measure it.`);
  return listed
    .filter(({ name, isDisabled }) => names?.includes(name) ?? !isDisabled)
    .map((server) => ({
      name: server.name,
      launch: () => launchOf(config, server, { env: process.env, workingFolder }),
      offers: (tool) => offersTool(server, tool),
    }));
}

const about = (tokens: number): string => exactTokens(tokens, tokens > 0);

const COLUMNS: Array<Column<ToolSize>> = [
  { title: "Tokens", align: "right", cell: (tool) => about(tool.tokens) },
  { title: "Name", align: "right", cell: (tool) => about(tool.nameTokens) },
  { title: "Description", align: "right", cell: (tool) => about(tool.descriptionTokens) },
  { title: "Schema", align: "right", cell: (tool) => about(tool.schemaTokens) },
  { title: "Tool", cell: (tool) => tool.name },
];

function serverLines({ name, error, tools, definitionsTokens, instructionsTokens }: ServerSizes): string[] {
  const title = styled("bold", inert(name));
  if (error !== undefined && tools.length === 0) return [`${title}: not measured`, ""];
  const sizes = `${about(definitionsTokens)} tokens of definitions and ${about(instructionsTokens)} of instructions`;
  return [
    `${title}: ${plural(tools.length, "tool")}, ${sizes}`,
    ...(tools.length > 0 ? table(COLUMNS, tools) : []),
    ...tools.flatMap(resultLine),
    "",
  ];
}

function resultLine({ name, result }: ToolSize): string[] {
  if (!result) return [];
  const { tokens, budget, overBudget, isError, mediaBlocks } = result;
  const verdict = `${overBudget ? styled("red", "over") : "within"} its budget of ${exactTokens(budget)}`;
  const media = mediaBlocks > 0 ? ` That leaves out ${plural(mediaBlocks, "block")} of media.` : "";
  return [
    `  ${inert(name)} returned ${isError ? "an error of " : ""}${about(tokens)} tokens, ${verdict}.${media}`,
  ];
}

function footer(servers: ServerSizes[], family: Family): string[] {
  const measured = servers.filter(({ error, tools }) => error === undefined || tools.length > 0);
  if (measured.length === 0) return [];
  const total = measured.reduce(
    (sum, server) => sum + server.definitionsTokens + server.instructionsTokens,
    0,
  );
  const isOver = servers.some(({ tools }) =>
    tools.some(({ result }) => result?.overBudget && !result.isError),
  );
  const hint = family === "o200k" ? " Claude counts more: try --family claude-4.7." : "";
  return [
    ...(measured.length > 1 ? [`Together, ${about(total)} tokens in each prompt that loads them all.`] : []),
    ...(isOver ? ["To page large results, start the server as: context-budget mcp wrap -- COMMAND…"] : []),
    styled("dim", `Sizes are estimates, for the ${family} tokenizer.${hint}`),
  ];
}
