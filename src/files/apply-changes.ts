// Changes several of the user's files as one: all or none, and never over what someone else wrote meanwhile.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { lock } from "proper-lockfile";
import { InputError } from "../model/input-error";
import { writableTarget, writeFailure, writeWhole } from "./write-whole";

export interface FileChange {
  path: string;
  /** The text that the change was made for. Null for a new file. */
  before: string | null;
  after: string;
}

/** Longer than the 10 seconds after which the lock of a killed process counts as stale. */
const WAIT_FOR_LOCK = { retries: 150, factor: 1, minTimeout: 100 };

// Node ignores this signal, so that a write past `ulimit -f` only fails. The libraries would make it fatal.
process.on("SIGXFSZ", () => undefined);

/** Files take their places in the order given, so put a file before those that import it. */
export async function applyChanges(changes: FileChange[]): Promise<void> {
  const targets = changes.map(({ path }) => writableTarget(path));
  const repeated = targets.find((target, index) => targets.indexOf(target) !== index);
  if (repeated) throw new InputError(`Two changes lead to ${repeated}, so nothing was written.`);

  const releases: (() => Promise<void>)[] = [];
  try {
    // In one order, so that two processes never wait for each other.
    for (const target of targets.sort()) releases.push(await lockFile(target));
    // Another fix may have created the same helper.
    const pending = changes.filter(({ path, before, after }) => before !== null || !holds(path, after));
    commit(pending);
  } finally {
    await Promise.allSettled(releases.map((release) => release()));
  }
}

function lockFile(target: string): Promise<() => Promise<void>> {
  const options = { realpath: false, lockfilePath: `${target}.context-budget-lock`, retries: WAIT_FOR_LOCK };
  return lock(target, options).catch((error: unknown) => {
    throw writeFailure(target, error);
  });
}

function holds(path: string, text: string | null): boolean {
  return existsSync(path) ? text !== null && readFileSync(path).equals(Buffer.from(text)) : text === null;
}

/** Each write waits, drafted, for those before it. So every draft is whole before the first file changes. */
function commit(changes: FileChange[]): void {
  const done: FileChange[] = [];
  const writeFirst = (count: number): void => {
    const change = changes[count - 1];
    if (!change) return checkUnchanged(changes);
    writeWhole({ path: change.path, content: change.after }, () => writeFirst(count - 1));
    done.push(change);
  };
  try {
    writeFirst(changes.length);
  } catch (error) {
    for (const { path, before } of done.reverse()) {
      if (before === null) rmSync(writableTarget(path));
      else writeWhole({ path, content: before });
    }
    throw error;
  }
}

function checkUnchanged(changes: FileChange[]): void {
  const changed = changes.find(({ path, before }) => !holds(path, before));
  if (changed)
    throw new InputError(`${changed.path} has changed meanwhile, so nothing was written. Try again.`);
}
