// What `check --start-servers` holds the budget file's MCP servers to.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Budgets } from "../analysis/budgets";
import type { Finding } from "../analysis/findings";
import { exactTokens } from "../analysis/wording";
import type { BudgetFile } from "../config/budget-schema";
import { parseConfig } from "../mcp/config-syntax";
import { inspectServers, type ServerSizes, type ToolCall } from "../mcp/inspect";
import { launchOf } from "../mcp/launch";

export const NOT_MEASURED = "server-not-measured";

type ServerFinding = Finding & { tool?: string };

/** Each finding is placed at its server's name in the budget file. */
export async function serverFindings(
  path: string,
  file: BudgetFile,
  budgets: Budgets,
): Promise<ServerFinding[]> {
  const config = { ...parseConfig(path, legacyHookDecode(await readFile(path))), path, servers: [] };
  const around = { env: process.env, workingFolder: dirname(resolve(path)) };
  const listed = Object.entries(file.mcp?.servers ?? {}).map(([name, fields]) => {
    const entry = { name, fields, keyPath: ["mcp", "servers", name], folder: undefined, isDisabled: false };
    return { name, calls: fields.calls, launch: () => launchOf(config, entry, around) };
  });
  const servers = await inspectServers(listed, { budgets, timeoutSeconds: file.mcp?.timeoutSeconds });
  return servers.flatMap((server, index) => {
    const offset = config.placeOf(["mcp", "servers", server.name])?.key?.start;
    const place = { file: path, line: config.text.slice(0, offset ?? 0).split("\n").length };
    return faultsOf(server, listed[index]?.calls ?? [], budgets).map((fault) => ({ ...fault, place }));
  });
}

function faultsOf(
  server: ServerSizes,
  calls: ToolCall[],
  budgets: Budgets,
): Array<Omit<ServerFinding, "place">> {
  const { name, error, tools, definitionsTokens } = server;
  const faults: Array<Omit<ServerFinding, "place">> = [];
  const notMeasured = (cause: string): number =>
    faults.push({
      rule: NOT_MEASURED,
      severity: "error",
      message: `${name} could not be measured. ${cause}`,
      remedy: "Mend the server, or its entry in the budget file.",
    });
  if (error !== undefined) notMeasured(error);
  if (definitionsTokens > (budgets.toolDefinitions ?? Infinity))
    faults.push({
      rule: "definitions-over-budget",
      severity: "warning",
      message: `The tool definitions of ${name} reach ${exactTokens(definitionsTokens, true)} tokens, over the budget of ${exactTokens(budgets.toolDefinitions ?? 0)}. The largest is ${tools[0]?.name ?? ""}.`,
      remedy: "Remove or merge tools, and shorten the longest descriptions. mcp inspect lists them.",
    });
  for (const tool of new Set(calls.map((call) => call.tool))) {
    const result = tools.find((it) => it.name === tool)?.result;
    if (!result && error === undefined) notMeasured(`It has no tool ${tool}.`);
    else if (result?.isError) notMeasured(`A call of ${tool} failed, so its real size is unknown.`);
    else if (result?.overBudget)
      faults.push({
        rule: "over-budget",
        severity: "warning",
        tool,
        message: `${tool} of ${name} returned ${exactTokens(result.tokens, true)} tokens, over its budget of ${exactTokens(result.budget)}.`,
        remedy: "Have the tool return one page and a reference to the rest.",
      });
  }
  return faults;
}
