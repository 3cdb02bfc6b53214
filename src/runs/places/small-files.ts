// The files in which agents and editors say which folder a log is for.
import { readFile, stat } from "node:fs/promises";

/** Gives what `digest` makes of a file's text, or undefined if it cannot be read. An unchanged file is not read again. */
export function cachedReader<T>(digest: (text: string) => T): (path: string) => Promise<T | undefined> {
  const known = new Map<string, { state: string; value: T }>();
  return async (path) => {
    try {
      const { size, mtimeMs } = await stat(path);
      const state = `${size} ${mtimeMs}`;
      if (known.get(path)?.state !== state)
        known.set(path, { state, value: digest(new TextDecoder().decode(await readFile(path))) });
    } catch {
      known.delete(path);
    }
    return known.get(path)?.value;
  };
}

/** For `pMap`, so that few files are open at a time. */
export const FEW_AT_ONCE = { concurrency: 16 };
