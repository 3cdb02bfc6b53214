// Lists a workspace's runs without reading any of them whole.
import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, parse, resolve } from "node:path";
import pMap from "p-map";
import { composeTurns, peakTurn } from "../analysis/composition";
import { InputError } from "../model/input-error";
import { readSized } from "./index/sized-run";
import { clineFiles } from "./places/cline";
import { copilotChatFiles } from "./places/copilot-chat";
import { userFolders, type EditorStorage } from "./places/editor-folders";
import { geminiCliFiles } from "./places/gemini-cli";
import { opencodeFiles } from "./places/opencode";
import { FEW_AT_ONCE } from "./places/small-files";
import { isActive, type Run, type RunFigures } from "./run";
import {
  claudeCodeFiles,
  codexFiles,
  copilotCliFiles,
  cursorFiles,
  isWindowsPath,
  isWithin,
  piFiles,
  qwenCodeFiles,
  recordingFiles,
  workspaceFiles,
  type RunFile,
  type Search,
  type Whereabouts,
} from "./places/run-files";
import { readRunStart, type RunStart } from "./run-start";

export const DEFAULT_RUN_GLOB = "**/*.{json,jsonl,ndjson,har,traj}{,.gz,.zst}";

export interface RunQuery {
  folders: string[];
  /** Which files of the folders may be transcripts. Empty for none. */
  glob?: string;
  excludes?: string[];
  /** Also the agents' runs for every other folder. */
  allProjects?: boolean;
  env?: NodeJS.ProcessEnv;
  home?: string;
  platform?: NodeJS.Platform;
  /** Set when the list is for an editor's window. */
  editor?: EditorStorage | undefined;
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

/** By path. Holds only the files of the latest call, so it does not grow. */
let lastLooks = new Map<string, Look>();

export async function listRuns(query: RunQuery): Promise<RunList> {
  const { glob = DEFAULT_RUN_GLOB, excludes = [], env = process.env, home = homedir() } = query;
  const folders = query.folders.map((folder) => (isWindowsPath(folder) ? folder : resolve(folder)));
  // Agents log the path that a link leads to.
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder)));
  const wanted = [...folders, ...real].map((folder) => (query.allProjects ? parse(folder).root : folder));
  const where = { folders: [...new Set(wanted)], env, home };
  const searches = await Promise.all([
    ...(glob ? folders.map((folder) => workspaceFiles(folder, glob, excludes)) : []),
    ...folders.map(recordingFiles),
    ...(folders.length > 0 ? await agentSearches(where, query) : []),
  ]);
  const files = searches.flatMap((search) => search.files);
  lastLooks = await lookAtAll(files);
  const innermostFirst = folders
    .flatMap((folder, position) => [folder, real[position] ?? folder].map((path) => ({ folder, path })))
    .sort((a, b) => b.path.length - a.path.length);
  const folderOf = (cwd: string | undefined): string | undefined =>
    innermostFirst.find(({ path }) => cwd !== undefined && isWithin(path, cwd))?.folder;
  return {
    runs: nest(files, lastLooks, folderOf),
    places: [...new Set(searches.flatMap(({ places }) => places))],
  };
}

async function agentSearches(where: Whereabouts, query: RunQuery): Promise<Array<Promise<Search>>> {
  const { folders, env, home } = where;
  const { platform = process.platform, editor } = query;
  const users = await userFolders(where, platform, editor);
  const claudeHome = resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
  const qwenHome = resolve(env.QWEN_RUNTIME_DIR || env.QWEN_HOME || join(home, ".qwen"));
  return [
    ...folders.map((folder) => claudeCodeFiles(claudeHome, folder)),
    codexFiles(resolve(env.CODEX_HOME || join(home, ".codex")), folders),
    copilotChatFiles(where, users, editor),
    geminiCliFiles(where),
    clineFiles(where, users),
    piFiles(where),
    copilotCliFiles(where),
    ...folders.flatMap((folder) => [qwenCodeFiles(qwenHome, folder), cursorFiles(home, folder)]),
    opencodeFiles(where),
  ];
}

/** Reads the whole run, unless the index has it. The figures are those of its main thread. */
export async function runFigures(path: string): Promise<RunFigures> {
  const outcome = await readSized(path);
  if (outcome.kind !== "run") throw new InputError(`${path} holds no model call.`);
  const [main] = outcome.transcript.threads;
  const turns = main ? composeTurns(main) : [];
  const peak = peakTurn(turns);
  return {
    turns: turns.length,
    peak: peak && { tokens: peak.total, estimated: peak.reportedInputTokens === null },
  };
}

async function lookAtAll(files: RunFile[]): Promise<Map<string, Look>> {
  const looks = new Map<string, Look>();
  await pMap(
    [...new Map(files.map((file) => [file.path, file])).values()],
    async ({ path, needs }) => {
      const stats = await stat(path).catch(() => null);
      if (!stats?.isFile()) return;
      const { size, mtimeMs: modified } = stats;
      const last = lastLooks.get(path);
      const isSame = last?.size === size && last.modified === modified;
      const start = isSame ? last.start : await readRunStart(path, needs);
      // A file that is rewritten whole is empty for a moment. It stays listed, and is looked at again.
      const isBetweenWrites = needs && !start && last?.start && isActive({ modified });
      looks.set(path, isBetweenWrites ? { ...last, size: NaN, modified } : { size, modified, start });
    },
    FEW_AT_ONCE,
  );
  return looks;
}

function nest(
  files: RunFile[],
  looks: Map<string, Look>,
  folderOf: (cwd: string | undefined) => string | undefined,
): Run[] {
  const found = new Map<string, { run: Run; parentId: string | undefined }>();
  const byId = new Map<string, Run>();
  for (const file of files) {
    const { path } = file;
    const { start, modified = 0 } = looks.get(path) ?? {};
    if (!start || found.has(path) || !file.belongs(start.cwd)) continue;
    const parentId = file.parentId ?? start.parentId;
    // A chat is stored when it is opened, before anything is asked.
    if (file.needs && !start.title && parentId === undefined) continue;
    const folder = folderOf(file.folder ?? start.cwd);
    const run = { path, agent: start.agent, title: start.title ?? null, modified, folder, subagents: [] };
    found.set(path, { run, parentId });
    if (start.id !== undefined && start.id !== parentId && !byId.has(start.id)) byId.set(start.id, run);
    // A resumed log opens with the records of an earlier session, so its name says more than they do.
    byId.set(basename(path, ".jsonl"), run);
  }

  const roots: Run[] = [];
  const parents = new Map<Run, Run>();
  for (const { run, parentId } of found.values()) {
    const parent = parentId === undefined ? undefined : byId.get(parentId);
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
