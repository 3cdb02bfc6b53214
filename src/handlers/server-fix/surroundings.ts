// What the files around a Python creation say about it.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { callsIn } from "../frameworks/declared/declaration";
import { importOf } from "../syntax/constants";
import type { Call } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { foldersInPackage } from "./nearby";
import type { Origins } from "./origins";

/** The arguments of a call that makes one FastMCP server a part of another. */
export const mountedBy = ({ name, args, keywords }: Call): Node[] =>
  /^(mount|import_server)$/.test(name) ? [...args, ...keywords.map(({ value }) => value)] : [];

/** The file, beside this variable's or above it, that imports its server and mounts it in another. */
export async function mountingFile(variable: Node, origins: Origins): Promise<string | undefined> {
  const { path } = variable.file;
  const module = moduleOf(path);
  const isThisServer = (node: Node): boolean => {
    const source = importOf(node);
    return source?.name === variable.text && `${source.module}.${node.text}`.split(".").includes(module);
  };
  for (const other of pathsAround(path, /\.py$/)) {
    if (!/\.(mount|import_server)\(/.test(textOf(other))) continue;
    const file = await origins.read(other);
    if (file && callsIn(file).flatMap(mountedBy).some(isThisServer)) return other;
  }
  return undefined;
}

/** Whether a file nearby imports this agent and decorates a tool with it. */
export function gainsToolsElsewhere({ file, text: name }: Node): boolean {
  return pathsAround(file.path, /\.py$/)
    .map(textOf)
    .some((text) => text.includes(`@${name}.tool`) && text.includes(`${moduleOf(file.path)} import `));
}

const moduleOf = (path: string): string =>
  basename(path) === "__init__.py" ? basename(dirname(path)) : basename(path, ".py");

/** The version of a package that the nearest lock file or list of requirements pins. */
export function pinnedVersion(path: string, name: string): string | undefined {
  const pin = new RegExp(`^(?:name = "${name}"\\s+version = "|${name}(?:\\[.*])?\\s*==\\s*)([\\d.]+)`, "im");
  return pathsAround(path, /^((uv|poetry|pdm)\.lock|requirements\.txt)$/)
    .map((lock) => pin.exec(textOf(lock))?.[1])
    .find((version) => version !== undefined);
}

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
