// Looks for the file that creates the server or the agent of a tool that is declared apart from it.
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readSourceText } from "../project/files";
import { isTestPath } from "../project/layout";
import { languageOf } from "../syntax/parser";
import type { CreationInfo, CreationPlace } from "../types";
import { dialectOf } from "./makers";

const PACKAGE_MARKS = ["package.json", "pyproject.toml", "setup.py", "requirements.txt", ".git"];
const EXAMPLES = /(^|[\\/])examples?[\\/]/;
const MAX_LEVELS = 6;
const MAX_FILES = 2000;

export type ListSources = (folder: string) => Promise<string[] | null>;

/** Those in the nearest folder that has any, from the file's own up to its package's. */
export async function creationsNear(
  path: string,
  sourcesUnder: ListSources,
  creationsIn: (path: string, text: string) => Promise<CreationInfo[]>,
): Promise<CreationPlace[]> {
  const dialectAt = (file: string): unknown => dialectOf({ language: languageOf(file) ?? "javascript" });
  const seen = new Set<string>();
  for (const folder of foldersInPackage(dirname(path))) {
    const files = ((await sourcesUnder(folder)) ?? []).filter(
      (file) =>
        !seen.has(file) &&
        dialectAt(file) === dialectAt(path) &&
        !isTestPath(relative(folder, file)) &&
        !EXAMPLES.test(relative(folder, file)),
    );
    if (files.length > MAX_FILES) break;
    const places: CreationPlace[] = [];
    for (const file of files) {
      seen.add(file);
      const creations = await creationsIn(file, readSourceText(file) ?? "");
      places.push(...creations.map((creation) => ({ ...creation, path: file })));
    }
    if (places.length > 0) return places;
  }
  return [];
}

/** Outside any package there is no telling where the project ends, so only the folder itself counts. */
export function foldersInPackage(start: string): string[] {
  const folders = Array.from({ length: MAX_LEVELS }, (_, up) => join(start, "../".repeat(up)));
  const root = folders.findIndex((folder) => PACKAGE_MARKS.some((mark) => existsSync(join(folder, mark))));
  return folders.slice(0, Math.max(0, root) + 1);
}
