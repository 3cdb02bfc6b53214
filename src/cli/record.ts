import { relative } from "node:path";
import type { Command } from "commander";
import { exitLike, runChild } from "../recorder/child";
import { startRecorder } from "../recorder/recorder";
import { needsToolSearch, usesProxy } from "../recorder/upstreams";
import { InputError } from "../model/input-error";
import { tell } from "./terminal";

const NO_CALL =
  "No model call was seen. The agent must take its base URL from ANTHROPIC_BASE_URL or OPENAI_BASE_URL: " +
  "remove one that is fixed in its code or settings, or pass that variable to its client. " +
  "To reach a server of your own, name it with --upstream.";

export function addRecordCommand(program: Command): void {
  program
    .command("record")
    .description("Run a command and record its model calls.")
    .usage("[--out FILE] [--upstream URL] -- COMMAND…")
    .argument("<command...>", "the agent's command and its arguments")
    .option("--out <file>", "a new file for the recording (default: one in .context-budget/runs)")
    .option("--upstream <url>", "where calls go (default: the base URLs that are set, else the providers)")
    .action(record);
}

async function record(command: string[], flags: { out?: string; upstream?: string }): Promise<void> {
  if (!command[0]) throw new InputError("Name a command after --.");
  // A closed pipe must not end the proxy under the agent.
  process.stderr.on("error", () => undefined);
  const { env } = process;
  const folder = process.cwd();
  const recorder = await startRecorder({ ...flags, command, folder, env, tell });
  const path = flags.out ?? relative(folder, recorder.path);
  tell(`Recording to ${path}`);
  if (needsToolSearch(env))
    tell("Set ENABLE_TOOL_SEARCH=true, since Claude Code would turn tool search off behind the recorder.");
  if (usesProxy(env)) tell("The recorder reaches its upstreams directly, not through the proxy that is set.");

  const exit = await runChild(command, { ...env, ...recorder.variables }).catch(async (error: unknown) => {
    await recorder.stop();
    throw error;
  });
  const { calls, isComplete } = await recorder.stop();
  if (calls === 0) tell(NO_CALL);
  else if (isComplete) tell(`Recorded ${calls} ${calls === 1 ? "call" : "calls"} in ${path}`);
  else tell(`${path} is incomplete, because writing to it failed.`);
  exitLike(exit);
}
