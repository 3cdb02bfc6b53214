// The files around a source file.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { MAX_SOURCE_BYTES } from "../../sources/source-globs";
import { foldersUp, Layout } from "./layout";
import { isSameLanguage } from "../syntax/parser";
import type { SourceFile } from "../syntax/tree";

/** Node and Python look for a script's imports beside the real file, not beside a link to it. */
export function realPathOf({ path }: SourceFile): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** Empty if it cannot be read. */
export function readText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Undefined if it cannot be read, or is too large to parse. */
export function readSourceText(path: string): string | undefined {
  try {
    return statSync(path).size > MAX_SOURCE_BYTES ? undefined : readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** As the file's project sees it, which may be before it is saved. */
export const textNear = ({ project }: SourceFile, path: string): string =>
  project.texts.get(path) ?? readText(path);

/** The nearest folder that holds one of these. */
export function folderWith(start: string, ...names: string[]): string | undefined {
  return foldersUp(start).find((folder) => names.some((name) => existsSync(join(folder, name))));
}

export function packageFolderOf(file: SourceFile): string | undefined {
  const { manifests } = file.dialect;
  const found = folderWith(dirname(realPathOf(file)), ...manifests, ".git");
  return found && folderWith(found, ...manifests) === found ? found : undefined;
}

/** Each fix of each tool asks, so one search answers for this long. */
const FRESH_MS = 2000;
let search: { key: string; at: number; found: string[] } | undefined;

/** The texts of the other sources of a file's package, or else near it, that hold a word. */
export function neighboursHolding(file: SourceFile, word: string): string[] {
  const own = realPathOf(file);
  const folder = packageFolderOf(file) ?? dirname(own);
  const key = JSON.stringify([folder, word]);
  if (search?.key !== key || Date.now() - search.at > FRESH_MS) {
    const found = new Layout().sourcesIn(folder).filter((path) => readText(path).includes(word));
    search = { key, at: Date.now(), found };
  }
  const unsaved = [...file.project.texts.keys()].filter((path) => path.startsWith(folder + sep));
  return [...new Set([...search.found, ...unsaved])]
    .filter((path) => path !== own && path !== file.path && isSameLanguage(path, own))
    .map((path) => textNear(file, path))
    .filter((text) => text.includes(word));
}
