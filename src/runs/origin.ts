// Which agent wrote a run, and for which folder.
import { dirname, resolve, sep } from "node:path";
import { formatOf } from "../importers/formats";
import type { Transcript } from "../model/transcript";
import { copilotChatProject } from "./places/copilot-chat";
import { geminiCliProject } from "./places/gemini-cli";
import { RUNS_FOLDER, UNKNOWN_AGENT } from "./run";
import { readRunStart } from "./run-start";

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
}: Transcript): Promise<{ agent: string; cwd: string | null }> {
  const agent = formatOf(format)?.listing?.agent;
  const [path = ""] = files;
  const start = agent && !PROJECT_BY_PLACE[format] ? await readRunStart(path, "title and folder") : null;
  return { agent: agent ?? UNKNOWN_AGENT, cwd: start?.cwd ?? null };
}

export async function projectOf(run: Transcript & { cwd: string | null }): Promise<string | null> {
  return run.cwd ?? (await PROJECT_BY_PLACE[run.format]?.(resolve(run.files[0] ?? ""))) ?? null;
}
