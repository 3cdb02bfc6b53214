// Which agent wrote a run, and for which folder.
import { dirname, resolve, sep } from "node:path";
import { formatOf } from "../importers/formats";
import type { Transcript } from "../model/transcript";
import { probe } from "../reading/probe";
import { copilotChatProject } from "./places/copilot-chat";
import { geminiCliProject } from "./places/gemini-cli";
import { RUNS_FOLDER, UNKNOWN_AGENT } from "./run";

/** The logs of these formats do not name their folder, but the place where they are kept does. */
const PROJECT_BY_PLACE: Record<string, (path: string) => Promise<string | undefined> | string | undefined> = {
  "copilot-chat": copilotChatProject,
  "gemini-cli": geminiCliProject,
  recording: (path) => (dirname(path).endsWith(sep + RUNS_FOLDER) ? resolve(path, "../../..") : undefined),
};

/** What the log itself says. */
export async function originOf({
  format,
  files,
}: Transcript): Promise<{ agentName: string; cwd: string | null }> {
  const agent = formatOf(format)?.listing?.agent;
  const [path = ""] = files;
  // Standard input cannot be read again.
  const cwd = agent && !PROJECT_BY_PLACE[format] && path !== "-" ? await cwdOf(path) : null;
  return { agentName: agent ?? UNKNOWN_AGENT, cwd };
}

/** A log names its folder by its first prompt, or never. */
async function cwdOf(path: string): Promise<string | null> {
  for await (const { format, record } of probe(path, { deep: true })) {
    const { cwd, title } = format.listing?.facts(record) ?? {};
    if (cwd || title) return cwd ?? null;
  }
  return null;
}

export async function projectOf(run: Transcript & { cwd: string | null }): Promise<string | null> {
  return run.cwd ?? (await PROJECT_BY_PLACE[run.format]?.(resolve(run.files[0] ?? ""))) ?? null;
}
