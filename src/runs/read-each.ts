// Reads many transcripts, one at a time.
import type { Dirent } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { InputError, UnfinishedInputError } from "../model/input-error";
import type { Transcript } from "../model/transcript";
import { beginsLikeTranscript, mayBeTranscript } from "../reading/probe";
import { loadTranscript } from "../reading/transcript";
import { INDEX_FOLDER } from "./run";

/** Build output is not among them, since test runs are often written there. */
const IGNORED_FOLDERS = /^(node_modules|site-packages|\.git|\.?venv|\.tox|__pycache__)$/;
/** Such a file may belong to a log beside it, which has to be read first. */
const SUBAGENT_LOG = /^agent-.+\.jsonl$/;

export type FileOutcome<Run = Transcript> = { path: string } & (
  | { kind: "run"; transcript: Run }
  /** It was read with its run. */
  | { kind: "sideFile" }
  /** It is no transcript, or one with no model call. */
  | { kind: "skipped"; holdsNoCall?: boolean }
  | { kind: "broken"; message: string }
);

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}

/** A run comes before its side files. A folder that cannot be listed is given as a file, to be named as unreadable. */
export async function* filesUnder(folder: string): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => null);
  if (!entries) {
    yield folder;
    return;
  }
  const rank = (entry: Dirent): number => (entry.isDirectory() ? 2 : SUBAGENT_LOG.test(entry.name) ? 1 : 0);
  for (const entry of entries.sort((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    // A link to a folder is not followed, since it may lead in a circle.
    const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
    if (target.isFile()) yield path;
    else if (entry.isDirectory() && !IGNORED_FOLDERS.test(entry.name) && entry.name !== INDEX_FOLDER)
      yield* filesUnder(path);
  }
}

/** One outcome for each path. A run must come before its side files. */
export async function* readEach<Run extends Transcript>(
  paths: AsyncIterable<string> | Iterable<string>,
  read: (path: string) => Promise<FileOutcome<Run>>,
): AsyncGenerator<FileOutcome<Run>> {
  const awaitedSideFiles = new Set<string>();
  const outcomeOf = async (path: string): Promise<FileOutcome<Run>> => {
    if (awaitedSideFiles.delete(resolve(path))) return { path, kind: "sideFile" };
    return (await mayBeTranscript(path)) ? read(path) : { path, kind: "skipped" };
  };
  for await (const path of paths) {
    const outcome = await outcomeOf(path).catch((error: unknown): FileOutcome<Run> => ({
      path,
      kind: "broken",
      message: cause(path, error),
    }));
    if (outcome.kind === "run")
      for (const file of outcome.transcript.files.slice(1)) awaitedSideFiles.add(resolve(file));
    yield outcome;
  }
}

/** Throws for a file that begins like a transcript and cannot be read. */
export async function readWhole(path: string): Promise<FileOutcome> {
  try {
    return { path, kind: "run", transcript: (await loadTranscript(path)).transcript };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const holdsNoCall = error instanceof UnfinishedInputError;
    if (holdsNoCall || !(await beginsLikeTranscript(path))) return { path, kind: "skipped", holdsNoCall };
    throw error;
  }
}

/** Without the list of supported formats. */
function cause(path: string, error: unknown): string {
  if (error instanceof InputError) return error.message.replace(/\nSupported formats:[^]*/, "");
  return `Cannot read ${path}: ${error instanceof Error ? error.message : String(error)}`;
}
