import { createReadStream } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, parse } from "node:path";
import { text } from "node:stream/consumers";
import { previewOf } from "../../model/piece";
import type { SideFile } from "../format";
import { asObject, asText, parseJson, type JsonObject } from "../json";

const AGENT_FILE = /^agent-(.+)\.jsonl$/;
/** Enough to hold the session id of a 2.0 record, which comes before its message. */
const HEAD_BYTES = 4096;

/** Claude Code 2.1 keeps subagents in `<session>/subagents/`; 2.0 kept them beside the session. */
export async function findSubagentFiles(path: string, first: JsonObject): Promise<SideFile[]> {
  if (first.isSidechain === true) return [];
  const folder = dirname(path);
  // The id comes from the transcript, so it must not be able to name a path.
  const sessionId = /^[\w-]+$/.exec(asText(first.sessionId))?.[0];
  const paths: string[] = [];
  for (const name of new Set([parse(path).name, sessionId ?? []].flat())) {
    paths.push(...(await agentFilesIn(join(folder, name, "subagents"), true)));
  }
  for (const sibling of sessionId ? await agentFilesIn(folder, false) : []) {
    if (basename(sibling) !== basename(path) && (await sessionIdOf(sibling)) === sessionId)
      paths.push(sibling);
  }
  const files: SideFile[] = [];
  for (const file of paths.sort()) {
    files.push({ path: file, id: basename(file).replace(AGENT_FILE, "$1"), title: await titleOf(file) });
  }
  return files;
}

async function agentFilesIn(folder: string, recursive: boolean): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true, recursive }).catch(() => []);
  return entries
    .filter((entry) => entry.isFile() && AGENT_FILE.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
}

async function sessionIdOf(path: string): Promise<string | undefined> {
  const head = await text(createReadStream(path, { end: HEAD_BYTES })).catch(() => "");
  return /"sessionId":\s*"([\w-]+)"/.exec(head)?.[1];
}

async function titleOf(path: string): Promise<string | null> {
  const meta = await readFile(path.replace(/\.jsonl$/, ".meta.json"), "utf8").catch(() => "");
  return previewOf(asText(asObject(parseJson(meta)).description)) || null;
}
