import { InvalidArgumentError, Option, type Command } from "commander";
import { exitLike } from "../recorder/child";
import { LAUNCHER_MARK } from "../mcp/launcher";
import { wrapServer } from "../mcp/wrap";
import type { ToolCall } from "../mcp/inspect";
import { parsedJson } from "../runtime/json-source";
import { isFields } from "../runtime/kinds";
import { WEIGHTS, type Family } from "../runtime/weights";
import type { InspectFlags } from "./mcp-inspect";
import { budgetFileIn, parseTokens } from "./options";
import { mergeBudgets } from "../analysis/budgets";
import { tell } from "./terminal";

const MAX_TIMEOUT_SECONDS = 86_400;

export function addMcpCommand(program: Command): void {
  const family = (): Option =>
    new Option("--family <name>", "the tokenizer of the agent's model").choices(Object.keys(WEIGHTS));
  const mcp = program.command("mcp").description("measure or page any MCP server, without touching its code");
  mcp
    .command("inspect")
    .description("size a server's instructions and tool definitions, with no agent and no model")
    .usage("[options] (-- COMMAND… | --url URL | --config FILE)")
    .argument("[command...]", "the server's command and its arguments")
    .option("--url <url>", "a server to connect to over HTTP")
    .option("--config <file>", "the MCP configuration of VS Code, Claude Code, Cursor, Gemini CLI or Codex")
    .option("--server <name>", "only this server of the file; may repeat", collect(String))
    .option("--call <TOOL=JSON>", "call a tool and size its result; may repeat", collect(parseCall))
    .option("--budget <tokens>", "the budget for one tool result", parseTokens)
    .option("--timeout <seconds>", "how long to wait for each answer (default: 20)", parseSeconds)
    .addOption(family())
    .option("--json", "print JSON")
    .action(async (command: string[], flags: InspectFlags) =>
      (await import("./mcp-inspect")).inspect(command, flags),
    );
  mcp
    .command("wrap")
    .description("stand in front of a stdio server, and page its large results")
    .usage("[options] -- COMMAND…")
    .argument("<command...>", "the server's command and its arguments")
    .option("--page-tokens <tokens>", "the budget for one result or page", parseTokens)
    .option("--exempt <tool>", "a tool whose results pass whole; may repeat", collect(String))
    .addOption(family())
    .action(wrap);
}

async function wrap(
  [command = "", ...args]: string[],
  flags: { pageTokens?: number; exempt?: string[]; family?: Family },
): Promise<void> {
  const file = await budgetFileIn(".");
  const env = { ...process.env };
  if (env["ELECTRON_RUN_AS_NODE"] === LAUNCHER_MARK) delete env["ELECTRON_RUN_AS_NODE"];
  // A client that stops reading our complaints must not end us.
  process.stderr.on("error", () => undefined);
  const budgets = mergeBudgets(file ?? {}, { toolResult: flags.pageTokens });
  const exempt = [...(file?.mcp?.exempt ?? []), ...(flags.exempt ?? [])];
  exitLike(await wrapServer({ command, args, env }, { budgets, exempt, family: flags.family, tell }));
}

const collect =
  <Value>(parse: (text: string) => Value) =>
  (text: string, earlier: Value[] = []): Value[] => [...earlier, parse(text)];

function parseCall(text: string): ToolCall {
  const [, tool, json = "{}"] = /^([^=]+)(?:=(.*))?$/s.exec(text) ?? [];
  const value = parsedJson(json);
  if (!tool || !isFields(value) || Array.isArray(value))
    throw new InvalidArgumentError(`Give a tool and a JSON object, such as 'search={"query":"x"}'.`);
  return { tool, arguments: value };
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError("Give seconds: above 0, and at most a day.");
}
