// What the files around a creation say about it.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { callsIn } from "../frameworks/declared/declaration";
import { follow } from "../project/follow";
import type { Call } from "../syntax/expressions";
import type { Node, SourceFile } from "../syntax/tree";
import { foldersInPackage } from "./nearby";

/** The arguments of a call that makes one FastMCP server a part of another. */
export const mountedBy = ({ name, args, keywords }: Call): Node[] =>
  /^(mount|import_server)$/.test(name) ? [...args, ...keywords.map(({ value }) => value)] : [];

/** The file, beside this creation's or above it, that imports its server and mounts it in another. */
export function mountingFile(creation: Node): string | undefined {
  const { path, project } = creation.file;
  const isThisServer = (argument: Node): boolean => {
    const value = follow(argument);
    return value.file.path === path && value.start === creation.start;
  };
  const mounting = pathsAround(path, /(?<!^test_.*)\.py$/).filter((other) =>
    /\.(mount|import_server)\(/.test(textOf(other)),
  );
  const importers = mounting.length > 0 ? project.importersOf(creation.file) : [];
  return importers.find(
    (file) => mounting.includes(file.path) && callsIn(file).flatMap(mountedBy).some(isThisServer),
  )?.path;
}

/** Whether a file nearby imports this agent and decorates a tool with it. */
export function gainsToolsElsewhere({ file, text: name }: Node): boolean {
  return pathsAround(file.path, /\.py$/)
    .map(textOf)
    .some((text) => text.includes(`@${name}.tool`) && text.includes(`${moduleOf(file.path)} import `));
}

const moduleOf = (path: string): string =>
  basename(path) === "__init__.py" ? basename(dirname(path)) : basename(path, ".py");

/** The release of a package that the file's project uses, where its files tell. */
export function versionInUse({ path, language }: SourceFile, name: string): string | undefined {
  return VERSION_READERS[language](path, name).find((version) => version !== undefined);
}

/** What is installed, else the least that the manifest asks for. */
function npmVersions(path: string, name: string): Array<string | undefined> {
  const folders = Array.from({ length: path.split(sep).length }, (_, up) => join(path, "../".repeat(up + 1)));
  const asked = new RegExp(`"${name}"\\s*:\\s*"[~^]?([\\d.]+)`);
  return [
    ...folders.map((it) =>
      /"version"\s*:\s*"([\d.]+)/.exec(textOf(join(it, "node_modules", name, "package.json"))),
    ),
    ...pathsAround(path, /^package\.json$/).map((manifest) => asked.exec(textOf(manifest))),
  ].map((match) => match?.[1]);
}

function pythonVersions(path: string, name: string): Array<string | undefined> {
  const pin = new RegExp(
    `(?:^name = "${name}"\\s+version = "|(?:^|")${name}(?:\\[.*])?\\s*==\\s*)([\\d.]+)`,
    "im",
  );
  return pathsAround(path, /^((uv|poetry|pdm)\.lock|requirements\.txt|pyproject\.toml)$/).map(
    (list) => pin.exec(textOf(list))?.[1],
  );
}

const VERSION_READERS = { typescript: npmVersions, javascript: npmVersions, python: pythonVersions };

function pathsAround(path: string, names: RegExp): string[] {
  return foldersInPackage(dirname(path)).flatMap((folder) =>
    orElse([], () => readdirSync(folder))
      .filter((name) => names.test(name))
      .map((name) => join(folder, name)),
  );
}

const textOf = (path: string): string => orElse("", () => readFileSync(path, "utf8"));

/** A neighbour that cannot be read says nothing. */
function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}
