import { relative } from "node:path";
import type { Command } from "commander";
import { exitLike, runChild } from "../recorder/child";
import { startRecorder } from "../recorder/recorder";
import { needsToolSearch, usesProxy } from "../recorder/upstreams";
import { InputError } from "../model/input-error";
import { endingLines } from "./record-ending";
import { tell } from "./terminal";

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
  const { agent } = recorder;
  const path = flags.out ?? relative(folder, recorder.path);
  tell(`Recording to ${path}`);
  if (needsToolSearch(env) && (!agent || agent.id === "claude-code"))
    tell("Set ENABLE_TOOL_SEARCH=true, since Claude Code would turn tool search off behind the recorder.");
  if (usesProxy(env)) tell("The recorder reaches its upstreams directly, not through the proxy that is set.");

  const exit = await runChild(recorder.command, { ...env, ...recorder.variables }).catch(
    async (error: unknown) => {
      await recorder.stop();
      throw error;
    },
  );
  for (const line of endingLines(await recorder.stop(), exit, path, agent)) tell(line);
  exitLike(exit);
}
