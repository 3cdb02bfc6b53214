// The files in which agents and editors say which folder a log is for.
import { readFile, stat } from "node:fs/promises";

/** Gives what `digest` makes of a file's text, or undefined if it cannot be read. An unchanged file is not read again. */
export function indexReader<T>(digest: (text: string) => T): (path: string) => Promise<T | undefined> {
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

const AT_ONCE = 16;

/** Like `Promise.all` over a map, but with few files open at a time. */
export async function mapFew<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [position, item] of queue) results[position] = await work(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return results;
}
