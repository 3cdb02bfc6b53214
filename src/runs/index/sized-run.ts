// A run's sizes without its text: from the index if its files are as they were, and otherwise read and kept.
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { cacheFolder } from "../../files/cache-folder";
import type { Transcript } from "../../model/transcript";
import { printsOf, type ThreadPrints } from "../copies";
import { originOf } from "../origin";
import { readWhole, type FileOutcome } from "../read-each";
import { INDEX_FOLDER } from "../run";
import { sideSearchOf, stateOf, type SideSearch } from "./file-state";
import { Store } from "./store";
import { fromStored, toStored, type StoredThread } from "./stored-threads";

/** A hash of the source and the packages, from scripts/build.ts. Code that is run unbuilt has none, and no index. */
declare const BUILD_ID: string | undefined;

/** Of the warnings it has only the first. */
export interface SizedRun extends Transcript {
  agentName: string;
  /** The folder that the log says the agent was started in. */
  cwd: string | null;
  /** One for each thread. */
  prints: ThreadPrints[];
}

type StoredRun = Omit<SizedRun, "files" | "threads"> & { threads: StoredThread[] };

interface Entry {
  stamp: string;
  search: SideSearch | null;
  /** A warning may quote the path as it was given. */
  givenPath: string;
  /** Null for a file that is no transcript. */
  run: StoredRun | null;
}

const index =
  typeof BUILD_ID === "string" && process.env.CONTEXT_BUDGET_INDEX !== "off"
    ? new Store<Entry>(join(cacheFolder(), INDEX_FOLDER), BUILD_ID)
    : null;

export async function readSized(path: string): Promise<FileOutcome<SizedRun>> {
  return (await recall(path)) ?? readAndKeep(path);
}

/** For a run that has been read already. */
export async function sized(transcript: Transcript): Promise<SizedRun> {
  return restored(await storedRun(transcript), transcript.files);
}

async function recall(path: string): Promise<FileOutcome<SizedRun> | null> {
  const entry = index?.get(resolve(path));
  if (!entry || (entry.run?.warnings.length && entry.givenPath !== path)) return null;
  const state = await stateOf(path, entry.search).catch(() => null);
  if (state?.stamp !== entry.stamp) return null;
  return entry.run
    ? { path, kind: "run", transcript: restored(entry.run, state.files) }
    : { path, kind: "skipped" };
}

async function readAndKeep(path: string): Promise<FileOutcome<SizedRun>> {
  const began = Date.now();
  const outcome = await readWhole(path);
  if (outcome.kind !== "run") {
    // A log with no call may get one through a side file, and what is broken may be so only for now.
    if (outcome.kind === "skipped" && !outcome.holdsNoCall) await keep([path], null, began);
    return outcome;
  }
  const { files } = outcome.transcript;
  const run = await storedRun(outcome.transcript);
  await keep(files, run, began);
  // A first reading goes through the stored form too, so that it cannot differ from a later one.
  return { path, kind: "run", transcript: restored(run, files) };
}

async function keep(files: string[], run: StoredRun | null, readSince: number): Promise<void> {
  if (!index) return;
  const [path = ""] = files;
  try {
    const search = run && (await sideSearchOf(path, run.format));
    const state = await stateOf(path, search);
    // What changed during the reading may or may not have been read.
    if (state.settledAt <= readSince && isDeepStrictEqual(state.files, files))
      index.set(resolve(path), { stamp: state.stamp, search, givenPath: path, run });
  } catch {
    // A file has gone since it was read.
  }
}

async function storedRun(transcript: Transcript): Promise<StoredRun> {
  const { format, agent, threads, warnings } = transcript;
  return {
    format,
    agent,
    ...(await originOf(transcript)),
    warnings: warnings.slice(0, 1),
    threads: threads.map(toStored),
    prints: threads.map(printsOf),
  };
}

function restored(run: StoredRun, files: string[]): SizedRun {
  return { ...run, files, threads: run.threads.map(fromStored) };
}
