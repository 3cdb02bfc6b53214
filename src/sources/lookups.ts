import { dirname } from "node:path";

/** From `folder` up to `last`, or else to the root. */
export function foldersUp(folder: string, last?: string): string[] {
  const isLast = folder === last || dirname(folder) === folder;
  return isLast ? [folder] : [folder, ...foldersUp(dirname(folder), last)];
}

/** Remembers each answer for as long as it is kept. */
export function perKey<T>(compute: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key) as T;
  };
}
