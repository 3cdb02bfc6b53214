import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError } from "../model/input-error";
import { printError } from "./terminal";

const BAD_INPUT = 2;

/** Only the command that is run is loaded. Help, and a name that is not here, load them all. */
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  overview: async () => (await import("./overview")).addOverviewCommand,
  advise: async () => (await import("./advise")).addAdviseCommand,
  analyze: async () => (await import("./analyze")).addAnalyzeCommand,
  simulate: async () => (await import("./simulate")).addSimulateCommand,
  compare: async () => (await import("./compare")).addCompareCommand,
  check: async () => (await import("./check")).addCheckCommand,
  runs: async () => (await import("./runs")).addRunsCommand,
  watch: async () => (await import("./watch")).addWatchCommand,
  "handlers fix": async () => (await import("./handler-commands")).addHandlerCommands,
  mcp: async () => (await import("./mcp")).addMcpCommand,
  statusline: async () => (await import("./statusline")).addStatuslineCommand,
  record: async () => (await import("./record")).addRecordCommand,
  example: async () => (await import("./example")).addExampleCommand,
};

async function main(): Promise<void> {
  const program = new Command("context-budget")
    .description("See what fills an AI agent's context window.")
    .version(version)
    .exitOverride();
  const given = process.argv.slice(2);
  const isOverview = given.length === 0 || /^--(since|all-projects|json)\b/.test(given[0] ?? "");
  const args = isOverview ? ["overview", ...given] : given;
  const all = Object.entries(COMMANDS);
  const named = all.filter(([names]) => names.split(" ").includes(args[0] ?? ""));
  for (const [, load] of named.length > 0 ? named : all) (await load())(program);
  await program.parseAsync(args, { from: "user" });
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
    return;
  }
  const message = error instanceof InputError ? error.message : `Unexpected error: ${String(error)}`;
  printError(message);
  process.exitCode = BAD_INPUT;
});
