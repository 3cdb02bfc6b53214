// Tells whether a run's files are as they were, without reading them whole.
import { statSync, type Stats } from "node:fs";
import { dirname, resolve } from "node:path";
import { formatOf } from "../../importers/formats";
import type { JsonObject } from "../../importers/json";
import { OwnFolder } from "../../importers/own-folder";
import { probe } from "../../reading/probe";

export interface FileState {
  /** The run's own file first. */
  files: string[];
  /** Differs once any of them has changed, appeared or gone. */
  stamp: string;
  /** From this time on, any change shows in the stamp. */
  settledAt: number;
}

/** What it takes to look for a run's side files again. */
export interface SideSearch {
  format: string;
  /** They stand for the first record. Without them the search may need its text, so it is read again. */
  ids: { sessionId: string; isSidechain: boolean } | null;
}

/** Two writes within one tick of a file system's clock get the same time. Some count whole seconds, or two. */
const TICK_MS = { fine: 20, coarse: 2000 };

/** Throws if a file is gone. */
export async function stateOf(path: string, search: SideSearch | null): Promise<FileState> {
  const refusals: string[] = [];
  const sides = search ? await sideFilesOf(path, search, (message) => refusals.push(message)) : [];
  const files = [path, ...sides];
  const stats = files.map((file) => statSync(file));
  // Unlike the time of the last write, that of the last change cannot be set back.
  const marks = stats.map(({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs]);
  return {
    files,
    stamp: JSON.stringify([files.map((file) => resolve(file)), marks, refusals]),
    settledAt: stats.reduce((latest, file) => Math.max(latest, settledAt(file)), 0),
  };
}

function settledAt({ ctimeMs }: Stats): number {
  return ctimeMs + (ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine);
}

/** Null if the format has no side files. */
export async function sideSearchOf(path: string, formatId: string): Promise<SideSearch | null> {
  if (!formatOf(formatId)?.sideFiles) return null;
  const { sessionId, isSidechain } = await firstRecord(path);
  const ids = typeof sessionId === "string" ? { sessionId, isSidechain: isSidechain === true } : null;
  return { format: formatId, ids };
}

/** By the format's own search, so that it finds what a reading would. */
async function sideFilesOf(
  path: string,
  search: SideSearch,
  warn: (message: string) => void,
): Promise<string[]> {
  const format = formatOf(search.format);
  if (!format?.sideFiles) return [];
  const first = search.ids ?? (await firstRecord(path));
  const found = await format.sideFiles(path, first, new OwnFolder(dirname(path), warn));
  return found.map((file) => file.path);
}

async function firstRecord(path: string): Promise<JsonObject> {
  for await (const { record } of probe(path, { deep: true })) return record;
  return {};
}
