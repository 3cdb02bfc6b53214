import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeWhole } from "../files/write-whole";
import { asIndex, asObject, parseJson } from "../importers/json";

const VERSION = 1;
/** With the version in it, so that two releases do not overwrite each other's counts. */
const FILE_NAME = `token-counts.v${VERSION}.json`;
const MAX_ENTRIES = 20_000;

/** Counts by the hash of their request, oldest first. Empty when the file is missing or damaged. */
export async function readCache(folder: string): Promise<Map<string, number>> {
  const file = asObject(parseJson(await readFile(join(folder, FILE_NAME), "utf8").catch(() => "")));
  const counts = new Map<string, number>();
  for (const [hash, value] of Object.entries(asObject(file.version === VERSION && file.counts))) {
    const tokens = asIndex(value);
    if (tokens) counts.set(hash, tokens);
  }
  return counts;
}

/** A cache that cannot be written only costs requests, so that is no failure. */
export async function addToCache(folder: string, added: Map<string, number>): Promise<void> {
  if (added.size === 0) return;
  const counts = Object.fromEntries([...(await readCache(folder)), ...added].slice(-MAX_ENTRIES));
  const content = JSON.stringify({ version: VERSION, counts });
  await mkdir(folder, { recursive: true })
    .then(() => writeWhole({ path: join(folder, FILE_NAME), content, mode: 0o600 }))
    .catch(() => undefined);
}
