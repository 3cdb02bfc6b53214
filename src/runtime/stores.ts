// Where results are kept between calls.
import { MAX_RESULTS, MAX_SIZE } from "./constants";
import { isReaderName } from "./kinds";
import type { StoredResult } from "./stored";

/** Either method may return a promise. An id is 32 hex digits. */
export interface Store {
  /** What was set, or its JSON parsed again. Undefined or null once it is gone. */
  get(id: string): unknown;
  /** A store that makes room must not drop the ids in `keep`, which the same answer refers to. */
  set(id: string, result: StoredResult, keep: string[]): unknown;
}

export interface StoreOptions {
  /** A result goes when it has not been used for this long. */
  expireAfterSeconds?: number | undefined;
}

interface Held {
  id: string;
  size: number;
  usedAt: number;
}

const isExpired = (usedAt: number, { expireAfterSeconds = Infinity }: StoreOptions): boolean =>
  Date.now() - usedAt > expireAfterSeconds * 1000;

function idsToDrop(newestFirst: Held[], keep: string[], options: StoreOptions): string[] {
  let total = 0;
  return newestFirst
    .filter(
      (it, index) => (total += it.size) > MAX_SIZE || index >= MAX_RESULTS || isExpired(it.usedAt, options),
    )
    .map(({ id }) => id)
    .filter((id) => !keep.includes(id));
}

export function memoryStore(options: StoreOptions = {}): Store {
  const held = new Map<string, Held & { result: StoredResult }>();
  return {
    get(id) {
      const entry = held.get(id);
      held.delete(id);
      if (!entry || isExpired(entry.usedAt, options)) return undefined;
      held.set(id, { ...entry, usedAt: Date.now() });
      return entry.result;
    },
    set(id, result, keep) {
      held.set(id, { id, result, size: result.text.length, usedAt: Date.now() });
      for (const old of idsToDrop(Array.from(held.values()).reverse(), keep, options)) held.delete(old);
    },
  };
}

/** Node's modules are asked for at run time, so that bundlers and edge runtimes need none. */
export const host = globalThis as unknown as {
  crypto: {
    getRandomValues(bytes: Uint8Array): Uint8Array;
    subtle: { digest(algorithm: string, bytes: Uint8Array): Promise<ArrayBuffer> };
  };
  TextEncoder: new () => { encode(text: string): Uint8Array };
  process: { env: Record<string, string | undefined>; getBuiltinModule(name: string): NodeModule };
};

export interface NodeModule {
  mkdirSync(path: string, options: object): void;
  writeFileSync(path: string, text: string, options: object): void;
  readFileSync(path: string, encoding: string): string;
  readdirSync(path: string): string[];
  statSync(path: string, options: object): { size: number; mtimeMs: number } | undefined;
  utimesSync(path: string, accessed: Date, modified: Date): void;
  renameSync(from: string, to: string): void;
  rmSync(path: string, options: object): void;
  homedir(): string;
}

export interface DiskStore extends Store {
  markUsed(id: string): void;
}

/** One file for each result, whose modification time is its last use. Processes may share the folder. */
export function diskStore(folder: string, options: StoreOptions = {}): DiskStore {
  const fs = host.process.getBuiltinModule("fs");
  const pathOf = (id: string): string => `${folder}/${id}.page.json`;
  const touch = (path: string): void => fs.utimesSync(path, new Date(), new Date());
  const remove = (path: string): void => fs.rmSync(path, { force: true });
  const heldAt = (id: string, path: string): Held[] => {
    const file = fs.statSync(path, { throwIfNoEntry: false });
    return file ? [{ id, size: file.size, usedAt: file.mtimeMs }] : [];
  };
  // A folder that cannot be written can still be read.
  const markUsed = (id: string): void => attempt(() => touch(pathOf(id)));
  return {
    markUsed,
    get(id) {
      const [file] = heldAt(id, pathOf(id));
      if (!file) return undefined;
      if (isExpired(file.usedAt, options)) {
        remove(pathOf(id));
        return undefined;
      }
      markUsed(id);
      const json = fs.readFileSync(pathOf(id), "utf8");
      return attempt((): unknown => JSON.parse(json));
    },
    set(id, result, keep) {
      const draft = `${pathOf(id)}.part`;
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      try {
        fs.writeFileSync(draft, JSON.stringify(result), { mode: 0o600, flag: "wx" });
        touch(draft);
        fs.renameSync(draft, pathOf(id));
      } finally {
        remove(draft);
      }
      // A draft that a killed process left is dropped in its turn.
      const names = fs.readdirSync(folder).filter((name) => /^[0-9a-f]{32}\.page\.json(\.part)?$/.test(name));
      const files = names.flatMap((name) => heldAt(name.slice(0, 32), `${folder}/${name}`));
      files.sort((a, b) => b.usedAt - a.usedAt);
      for (const old of idsToDrop(files, keep, options)) [pathOf(old), `${pathOf(old)}.part`].forEach(remove);
    },
  };
}

function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

export function diskFromEnvironment(byDefault: boolean): DiskStore | undefined {
  const { env } = host.process;
  const setting = env["CONTEXT_BUDGET_STORE"] || (byDefault ? "on" : "off");
  if (setting !== "on") return setting === "off" ? undefined : diskStore(setting);
  const cache = env["XDG_CACHE_HOME"] || `${host.process.getBuiltinModule("os").homedir()}/.cache`;
  return diskStore(`${cache}/context-budget/results`);
}

const processMemory = memoryStore();

/** Memory, and the disk as CONTEXT_BUDGET_STORE says. With no disk, or a full or read-only one, memory serves. */
export const defaultStore: Store = {
  get(id) {
    const remembered = processMemory.get(id);
    const disk = attempt(() => diskFromEnvironment(true));
    if (remembered) disk?.markUsed(id);
    return remembered ?? attempt(() => disk?.get(id));
  },
  set(id, result, keep) {
    processMemory.set(id, result, keep);
    attempt(() => diskFromEnvironment(isReaderName(result.tool))?.set(id, result, keep));
  },
};
