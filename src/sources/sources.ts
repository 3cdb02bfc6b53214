import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { glob } from "tinyglobby";
import { InputError } from "../model/input-error";
import { IGNORED_GLOBS, MAX_SOURCE_BYTES, SOURCE_GLOB } from "./source-globs";

export interface Source {
  path: string;
  /** With its BOM and line endings, if it is UTF-8. */
  text: string;
  /** Whether writing `text` back gives the same bytes. */
  isUtf8: boolean;
}

export async function readSource(path: string): Promise<Source> {
  const stats = await stat(path).catch(cannotRead(path));
  if (!stats.isFile()) throw new InputError(`${path} is not a file.`);
  if (stats.size > MAX_SOURCE_BYTES)
    throw new InputError(`${path} is over the limit of ${MAX_SOURCE_BYTES / 1e6} MB for a source file.`);
  const bytes = await readFile(path).catch(cannotRead(path));
  return isUtf8(bytes)
    ? { path, text: bytes.toString("utf8"), isUtf8: true }
    : { path, text: legacyHookDecode(bytes), isUtf8: false };
}

/** The source files under `path`, or null when it is not a folder. */
export async function sourcesUnder(path: string, excludes: string[] = []): Promise<string[] | null> {
  if (!(await stat(path).catch(cannotRead(path))).isDirectory()) return null;
  const found = await glob(SOURCE_GLOB, { cwd: path, ignore: [...IGNORED_GLOBS, ...excludes], dot: true });
  return found.sort().map((file) => join(path, file));
}

function cannotRead(path: string): (error: unknown) => never {
  return (error) => {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot read ${path}: ${code === "ENOENT" ? "it does not exist." : message}`);
  };
}
