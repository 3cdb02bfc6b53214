import type { Dirent } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import { previewOf } from "../../model/piece";
import type { SideFile } from "../format";
import { asObject, asText, parseJson, type JsonObject } from "../json";
import type { OwnFolder } from "../own-folder";

const AGENT_FILE = /^agent-(.+)\.jsonl$/;
/** Enough to hold the session id of a 2.0 record, which comes before its message. */
const HEAD_BYTES = 4096;
/** The coarsest clock of any file system. */
const CLOCK_STEP_MS = 2000;
const META_BYTES = 1024 * 1024;
/** The id of the file of calls that are no turns, and the name of its folder. */
export const SIDE_CALLS = "model-calls";
const SIDE_CALLS_FILE = "calls.jsonl.record";
const MAX_FORK_DEPTH = 10;

/** Claude Code 2.1 keeps subagents in `<session>/subagents/`; 2.0 kept them beside the session. */
export async function findSubagentFiles(
  path: string,
  first: JsonObject,
  folder: OwnFolder,
): Promise<SideFile[]> {
  if (first.isSidechain === true) return [];
  // The id comes from the transcript, so it must not be able to name a path.
  const sessionId = /^[\w-]+$/.exec(asText(first.sessionId))?.[0];
  let paths: string[] = [];
  const sideCalls: SideFile[] = [];
  for (const name of new Set([parse(path).name, sessionId ?? []].flat())) {
    const subagents = join(folder.path, name, "subagents");
    const entries = await folder.list(subagents, { recursive: true });
    paths = paths.concat(agentFiles(entries));
    for (const entry of entries.filter((it) => it.isFile() && it.name === SIDE_CALLS_FILE))
      sideCalls.push({ id: SIDE_CALLS, path: join(entry.parentPath, entry.name), title: null });
  }
  for (const sibling of sessionId ? await siblingsOf(sessionId, folder) : [])
    if (basename(sibling) !== basename(path)) paths.push(sibling);
  return [...(await parentsFirst(paths.sort(), folder)), ...sideCalls];
}

interface Siblings {
  folder: string;
  /** The folder's time, if a later change is sure to give it another. */
  modified: number | undefined;
  /** The agent files, by the session that each names. Undefined stands for none yet. */
  bySession: Map<string | undefined, string[]>;
}

/** The sessions of a folder are read one after another, and each would otherwise open every agent's file. */
let lastSiblings: Promise<Siblings | undefined> = Promise.resolve(undefined);

async function siblingsOf(sessionId: string, folder: OwnFolder): Promise<string[]> {
  const siblings = lastSiblings.then((last) =>
    listSiblings(folder, last?.folder === folder.path ? last : undefined),
  );
  lastSiblings = siblings.catch(() => undefined);
  const { bySession } = await siblings;
  const own: string[] = [];
  for (const path of [sessionId, undefined].flatMap((id) => bySession.get(id) ?? []))
    if ((await sessionIdOf(path, folder)) === sessionId) own.push(path);
  return own;
}

async function listSiblings(folder: OwnFolder, last: Siblings | undefined): Promise<Siblings> {
  const modified = (await stat(folder.path).catch(() => undefined))?.mtimeMs;
  if (modified !== undefined && modified === last?.modified) return last;
  const isSettled = modified !== undefined && Math.abs(Date.now() - modified) > CLOCK_STEP_MS;
  const known = new Map<string, string | undefined>();
  for (const [id, paths] of last?.bySession ?? []) for (const path of paths) known.set(path, id);
  const bySession: Siblings["bySession"] = new Map();
  for (const path of agentFiles(await folder.list(folder.path))) {
    const id = known.get(path) ?? (await sessionIdOf(path, folder));
    if (!bySession.get(id)?.push(path)) bySession.set(id, [path]);
  }
  return { folder: folder.path, modified: isSettled ? modified : undefined, bySession };
}

function agentFiles(entries: Dirent[]): string[] {
  return entries
    .filter((entry) => entry.isFile() && AGENT_FILE.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
}

async function sessionIdOf(path: string, folder: OwnFolder): Promise<string | undefined> {
  const head = await folder.startOf(path, HEAD_BYTES);
  return /"sessionId":\s*"([\w-]+)"/.exec(head)?.[1];
}

/** A fork repeats its parent's responses, and the thread that is read first is taken to have made them. */
async function parentsFirst(paths: string[], folder: OwnFolder): Promise<SideFile[]> {
  const metas = new Map<string, JsonObject>();
  const files: SideFile[] = [];
  for (const path of paths) {
    const id = basename(path).replace(AGENT_FILE, "$1");
    const meta = asObject(
      parseJson(await folder.startOf(path.replace(/\.jsonl$/, ".meta.json"), META_BYTES)),
    );
    metas.set(id, meta);
    files.push({ path, id, title: previewOf(asText(meta.description)) || null });
  }
  const depthOf = (id: string, below = 0): number => {
    const { parentAgentId, isFork, agentType } = metas.get(id) ?? {};
    if (parentAgentId && below < MAX_FORK_DEPTH) return 1 + depthOf(asText(parentAgentId), below + 1);
    return Number(isFork === true || agentType === "fork");
  };
  return files.sort((a, b) => depthOf(a.id) - depthOf(b.id));
}
