// Where the files of runs are kept.
import { readdir } from "node:fs/promises";
import { dirname, join, posix, resolve, sep, win32 } from "node:path";
import { glob } from "tinyglobby";
import { IGNORED_GLOBS } from "../../sources/source-globs";
import { RUNS_FOLDER } from "../run";

export interface RunFile {
  path: string;
  /** Whether a run that says it was started in `cwd` is one of this workspace. */
  belongs(cwd: string | undefined): boolean;
  /** The folder that it is for, where its place says so. */
  folder?: string | undefined;
  /** What the list needs from the file, however far in that is. Without it, only the file's start is read. */
  needs?: Needs;
  /** The id of the run whose subagent this is, where the path says so. */
  parentId?: string | undefined;
}

export type Needs = "title" | "title and folder";

/** The folders to list runs for, and the machine's settings that say where agents keep them. */
export interface Whereabouts {
  folders: string[];
  env: NodeJS.ProcessEnv;
  home: string;
}

export interface Search {
  /** Where it looked, in words for the user. */
  places: string[];
  files: RunFile[];
}

/** Claude Code cuts a longer folder name here, and adds a hash. */
const MAX_PROJECT_NAME = 200;
/** A walk slower than this is not repeated on every call, so that a huge workspace costs little. */
const SLOW_WALK_MS = 250;
const REST_PER_WALK = 20;

const slowWalks = new Map<string, { paths: string[]; until: number }>();

async function find(cwd: string, patterns: string[], ignore: string[] = []): Promise<string[]> {
  const found = await glob(patterns, { cwd, ignore, expandDirectories: false, followSymbolicLinks: false });
  return found.map((file) => resolve(cwd, file));
}

const anywhere = (path: string): RunFile => ({ path, belongs: () => true, folder: dirname(path) });

/** A trajectory has its history, which shows what it is, after all its steps. */
function workspaceFile(path: string): RunFile {
  return /\.traj(\.\w+)?$/.test(path) ? { ...anywhere(path), needs: "title" } : anywhere(path);
}

export async function workspaceFiles(folder: string, pattern: string, excludes: string[]): Promise<Search> {
  const key = JSON.stringify([folder, pattern, excludes]);
  const started = Date.now();
  let walk = slowWalks.get(key);
  if (!walk || walk.until < started) {
    const paths = await find(folder, [pattern], [...IGNORED_GLOBS, ...excludes]);
    const took = Date.now() - started;
    walk = { paths, until: Date.now() + REST_PER_WALK * took };
    if (took > SLOW_WALK_MS) slowWalks.set(key, walk);
    else slowWalks.delete(key);
  }
  return { places: [join(folder, pattern)], files: walk.paths.map(workspaceFile) };
}

export async function recordingFiles(folder: string): Promise<Search> {
  const place = join(folder, RUNS_FOLDER);
  return { places: [place], files: (await find(place, ["*.jsonl"])).map(anywhere) };
}

export function claudeCodeFiles(configFolder: string, folder: string): Promise<Search> {
  return projectFiles(join(configFolder, "projects"), folder, ["*.jsonl", "*/subagents/**/agent-*.jsonl"]);
}

export function qwenCodeFiles(dataFolder: string, folder: string): Promise<Search> {
  const patterns = ["chats/*.jsonl", "chats/archive/*.jsonl", "subagents/*/agent-*.jsonl"];
  return projectFiles(join(dataFolder, "projects"), folder, patterns);
}

/** For agents that name a project by its path, with a dash for all but letters and digits. */
async function projectFiles(projects: string, folder: string, patterns: string[]): Promise<Search> {
  const name = folder
    .normalize()
    .replace(/[\\/]+$/, "")
    .replace(/[^a-zA-Z0-9]/g, "-");
  const isCut = name.length > MAX_PROJECT_NAME;
  // The editor writes a drive letter in lower case, and a shell in upper case.
  const stem = name.slice(0, MAX_PROJECT_NAME).toLowerCase();
  const files: RunFile[] = [];
  for (const project of await namesIn(projects)) {
    if (!project.toLowerCase().startsWith(stem)) continue;
    // Different folders can have one name, so the log has the last word.
    const belongs = (cwd: string | undefined): boolean =>
      cwd === undefined ? project.length === name.length : isWithin(folder, cwd);
    const paths = await find(join(projects, project), patterns);
    for (const path of paths) files.push({ path, belongs });
  }
  return { places: [join(projects, isCut ? `${name.slice(0, MAX_PROJECT_NAME)}-*` : name)], files };
}

export async function codexFiles(codexHome: string, folders: string[]): Promise<Search> {
  const places = ["sessions", "archived_sessions"].map((name) => join(codexHome, name));
  const found = await Promise.all(places.map((place) => find(place, ["**/*.jsonl", "**/*.jsonl.zst"])));
  const paths = new Set(found.flat());
  const belongs = withinAny(folders);
  const files = [...paths]
    // Both exist while a log is being compressed.
    .filter((path) => !(path.endsWith(".zst") && paths.has(path.slice(0, -".zst".length))))
    .map((path) => ({ path, belongs }));
  return { places, files };
}

export async function copilotCliFiles({ folders, env, home }: Whereabouts): Promise<Search> {
  const sessions = resolve(env.COPILOT_HOME || join(home, ".copilot"), "session-state");
  const paths = await find(sessions, ["*/events.jsonl", "*.jsonl"]);
  const belongs = withinAny(folders);
  return { places: [sessions], files: paths.map((path) => ({ path, belongs, needs: "title and folder" })) };
}

/** A transcript does not name its folder, so one that was started in a subfolder cannot be told from a neighbour's. */
export async function cursorFiles(home: string, folder: string): Promise<Search> {
  const projects = join(home, ".cursor", "projects");
  const slugOf = (path: string): string => path.replace(/[^a-z\d]+/gi, "-").replace(/^-|-$/g, "");
  const names = (await namesIn(projects)).filter(
    (name) => slugOf(name).toLowerCase() === slugOf(folder).toLowerCase(),
  );
  const places = (names.length > 0 ? names : [slugOf(folder)]).map((name) =>
    join(projects, name, "agent-transcripts"),
  );
  const paths = await Promise.all(
    places.map((place) => find(place, ["*.jsonl", "*/*.jsonl", "*/subagents/*.jsonl"])),
  );
  const files = paths.flat().map((path): RunFile => {
    const [session, holder] = path.split(sep).slice(-3);
    return { path, belongs: () => true, folder, parentId: holder === "subagents" ? session : undefined };
  });
  return { places, files };
}

export async function piFiles({ folders, env, home }: Whereabouts): Promise<Search> {
  const expand = (path: string): string => resolve(path.replace(/^~(?=$|[\\/])/, () => home));
  const sessions = join(expand(env.PI_CODING_AGENT_DIR || "~/.pi/agent"), "sessions");
  const stems = folders.map((folder) => `--${folder.replace(/^[\\/]|[\\/]+$/g, "").replace(/[\\/:]/g, "-")}`);
  const own = env.PI_CODING_AGENT_SESSION_DIR ? [expand(env.PI_CODING_AGENT_SESSION_DIR)] : [];
  const projects = (await namesIn(sessions))
    .filter((name) => stems.some((stem) => name.toLowerCase().startsWith(stem.toLowerCase())))
    .map((name) => join(sessions, name));
  const paths = await Promise.all([...projects, ...own].map((project) => find(project, ["*.jsonl"])));
  const belongs = withinAny(folders);
  return {
    places: [...stems.map((stem) => join(sessions, `${stem}--`)), ...own],
    files: paths.flat().map((path) => ({ path, belongs })),
  };
}

/** None if the folder is missing. */
export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** A log in the line form replaces the document of the same name that it was made from. */
export async function logsIn(folder: string): Promise<string[]> {
  const names = new Set((await namesIn(folder)).filter((name) => /\.jsonl?$/.test(name)));
  return [...names].filter((name) => !names.has(`${name}l`)).map((name) => join(folder, name));
}

export function withinAny(folders: string[]): RunFile["belongs"] {
  return (cwd) => cwd !== undefined && folders.some((folder) => isWithin(folder, cwd));
}

export function isWindowsPath(path: string): boolean {
  return /^([a-z]:[\\/]|\\\\)/i.test(path);
}

export function isWithin(folder: string, cwd: string): boolean {
  const outer = comparable(folder);
  return comparable(cwd).startsWith(outer);
}

/** One spelling for each folder, ending in a separator. */
function comparable(path: string): string {
  if (!isWindowsPath(path)) return posix.normalize(`${path.normalize()}/`);
  const plain = path
    .normalize()
    .replace(/^\\\\\?\\UNC\\/i, "\\\\")
    .replace(/^\\\\\?\\/, "");
  return win32.normalize(`${plain}\\`).toLowerCase();
}
