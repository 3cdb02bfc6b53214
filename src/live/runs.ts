// Lists a workspace's runs without reading any of them whole.
import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { composeTurns } from "../analysis/composition";
import { loadTranscript } from "../load/transcript";
import type { Run, RunFigures } from "./run";
import {
  claudeCodeFiles,
  codexFiles,
  isWindowsPath,
  recordingFiles,
  workspaceFiles,
  type RunFile,
} from "./run-files";
import { readRunStart, type RunStart } from "./run-start";

export const DEFAULT_RUN_GLOB = "**/*.{json,jsonl,ndjson,jsonl.zst}";

export interface RunQuery {
  folders: string[];
  /** Which files of the folders may be transcripts. Empty for none. */
  glob?: string;
  excludes?: string[];
  env?: NodeJS.ProcessEnv;
  home?: string;
}

export interface RunList {
  /** Newest first. */
  runs: Run[];
  /** Where it looked. */
  places: string[];
}

interface Look {
  size: number;
  modified: number;
  start: RunStart | null;
}

const FILES_AT_ONCE = 16;

/** By path. Holds only the files of the latest call, so it does not grow. */
let lastLooks = new Map<string, Look>();

export async function listRuns(query: RunQuery): Promise<RunList> {
  const { glob = DEFAULT_RUN_GLOB, excludes = [], env = process.env, home = homedir() } = query;
  const folders = query.folders.map((folder) => (isWindowsPath(folder) ? folder : resolve(folder)));
  // Agents log the path that a link leads to.
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder)));
  const spellings = [...new Set([...folders, ...real])];
  const claudeHome = resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
  const searches = await Promise.all([
    ...(glob ? folders.map((folder) => workspaceFiles(folder, glob, excludes)) : []),
    ...folders.map(recordingFiles),
    ...spellings.map((folder) => claudeCodeFiles(claudeHome, folder)),
    ...(folders.length > 0 ? [codexFiles(resolve(env.CODEX_HOME || join(home, ".codex")), spellings)] : []),
  ]);
  const files = searches.flatMap((search) => search.files);
  lastLooks = await lookAtAll(files);
  return { runs: nest(files, lastLooks), places: [...new Set(searches.flatMap(({ places }) => places))] };
}

/** Reads the whole run. The figures are those of its main thread. */
export async function runFigures(path: string): Promise<RunFigures> {
  const [main] = (await loadTranscript(path)).transcript.threads;
  const turns = main ? composeTurns(main) : [];
  let peak: RunFigures["peak"] = null;
  for (const { total, reportedInputTokens } of turns) {
    if (!peak || total > peak.tokens) peak = { tokens: total, estimated: reportedInputTokens === null };
  }
  return { turns: turns.length, peak };
}

async function lookAtAll(files: RunFile[]): Promise<Map<string, Look>> {
  const looks = new Map<string, Look>();
  const queue = new Set(files.map(({ path }) => path)).values();
  const work = async (): Promise<void> => {
    for (const path of queue) {
      const stats = await stat(path).catch(() => null);
      if (!stats?.isFile()) continue;
      const { size, mtimeMs: modified } = stats;
      const last = lastLooks.get(path);
      const isSame = last?.size === size && last.modified === modified;
      looks.set(path, isSame ? last : { size, modified, start: await readRunStart(path) });
    }
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
  return looks;
}

function nest(files: RunFile[], looks: Map<string, Look>): Run[] {
  const found = new Map<string, { run: Run; start: RunStart }>();
  const byId = new Map<string, Run>();
  for (const file of files) {
    const { path } = file;
    const { start, modified = 0 } = looks.get(path) ?? {};
    if (!start || found.has(path) || !file.belongs(start.cwd)) continue;
    const run = { path, agent: start.agent, title: start.title ?? null, modified, subagents: [] };
    found.set(path, { run, start });
    if (start.id !== undefined && !byId.has(start.id)) byId.set(start.id, run);
    // A resumed log opens with the records of an earlier session, so its name says more than they do.
    byId.set(basename(path, ".jsonl"), run);
  }

  const roots: Run[] = [];
  const parents = new Map<Run, Run>();
  for (const { run, start } of found.values()) {
    const parent = start.parentId === undefined ? undefined : byId.get(start.parentId);
    let ancestor = parent;
    while (ancestor && ancestor !== run) ancestor = parents.get(ancestor);
    if (parent && !ancestor) {
      parents.set(run, parent);
      parent.subagents.push(run);
    } else roots.push(run);
  }
  return newestFirst(roots);
}

function newestFirst(runs: Run[]): Run[] {
  for (const run of runs) run.modified = Math.max(run.modified, newestFirst(run.subagents)[0]?.modified ?? 0);
  return runs.sort((a, b) => b.modified - a.modified || (a.path < b.path ? -1 : 1));
}
