// Tells whether a run's files are as they were, without reading them whole.
import { statSync, type Stats } from "node:fs";
import { dirname, resolve } from "node:path";
import { FORMATS } from "../../importers/formats";
import type { JsonObject } from "../../importers/json";
import { OwnFolder } from "../../importers/own-folder";
import { RecordSplitter } from "../../importers/record-splitter";
import { openBytes } from "../../io/bytes";

export interface FileState {
  /** The run's own file first. */
  files: string[];
  /** Differs once any of them has changed, appeared or gone. */
  stamp: string;
  /** From this time on, any change shows in the stamp. */
  settledAt: number;
}

/** The first record is mostly within this. */
const STEP_BYTES = 4096;
/** Two writes within one tick of a file system's clock get the same time. Some count whole seconds, or two. */
const TICK_MS = { fine: 20, coarse: 2000 };

/** `format` is that of the last reading. Throws if a file is gone. */
export async function stateOf(path: string, format: string | undefined): Promise<FileState> {
  const refusals: string[] = [];
  const files = [path, ...(await sideFilesOf(path, format, (message) => refusals.push(message)))];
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

/** By the format's own search, so that it finds what a reading would. */
async function sideFilesOf(
  path: string,
  formatId: string | undefined,
  warn: (message: string) => void,
): Promise<string[]> {
  const format = FORMATS.find(({ id }) => id === formatId);
  if (!format?.sideFiles) return [];
  const first = await firstRecord(path, (record) => format.recognises(record));
  const found = first ? await format.sideFiles(path, first, new OwnFolder(dirname(path), warn)) : [];
  return found.map((file) => file.path);
}

async function firstRecord(
  path: string,
  isWanted: (record: JsonObject) => boolean,
): Promise<JsonObject | undefined> {
  const found: JsonObject[] = [];
  const splitter = new RecordSplitter({
    record: ({ value }) => void (isWanted(value) && found.push(value)),
    problem: () => undefined,
  });
  const bytes = await openBytes(path);
  for (let from = 0, to = STEP_BYTES; from < bytes.size && found.length === 0; [from, to] = [to, 4 * to])
    for await (const chunk of bytes.read(from, to)) splitter.write(chunk);
  if (found.length === 0) splitter.end();
  return found[0];
}
