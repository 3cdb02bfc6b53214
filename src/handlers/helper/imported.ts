// Finds the helper that a file imports.
import { existsSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { helperExportOf, NPM_MODULE, PYTHON_MODULE } from "../helper-names";
import { realPathOf } from "../project/files";
import { foldersUp } from "../project/layout";
import { importsOf } from "../syntax/bindings";
import { importOf } from "../syntax/constants";
import type { Node, SourceFile } from "../syntax/tree";

export interface ImportedHelper {
  specifier: string;
  /** A name that the import binds. */
  name: Node;
  isPackage: boolean;
  /** Where it is, or else where it should be. Undefined for the package, and behind an unknown alias. */
  path: string | undefined;
}

export function importedHelper(file: SourceFile): ImportedHelper | undefined {
  const members = (): Node[] => file.nodesOfType("member_expression", "attribute").filter(helperExportOf);
  const name = importsOf(file).find((it) => helperExportOf(it.name))?.name ?? members()[0];
  const specifier = name && importOf(name)?.module;
  if (!name || !specifier) return undefined;
  // In a workspace the package may resolve to its own source, which is no copy to update.
  if (specifier === NPM_MODULE) return { specifier, name, isPackage: true, path: undefined };
  const candidates = file.isPython ? pythonPaths(file, specifier) : scriptPaths(file, specifier);
  const found = candidates.find((path) => file.project.texts.has(path) || existsSync(path));
  const isPackage = !found && specifier === PYTHON_MODULE;
  const isBeside = specifier.startsWith(".") || (file.isPython && !specifier.includes("."));
  return { specifier, name, isPackage, path: found ?? (isBeside && !isPackage ? candidates[0] : undefined) };
}

function pythonPaths(file: SourceFile, specifier: string): string[] {
  const folders = foldersUp(dirname(realPathOf(file)));
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const name = `${specifier.slice(dots).replaceAll(".", "/")}.py`;
  return (dots > 0 ? folders.slice(dots - 1, dots) : folders).map((folder) => join(folder, name));
}

function scriptPaths(file: SourceFile, specifier: string): string[] {
  if (!specifier.startsWith(".")) return [file.project.imported(file, specifier)?.path ?? []].flat();
  const base = resolve(dirname(realPathOf(file)), specifier);
  const own = extname(file.path).toLowerCase().replace(/x$/, "");
  if (!extname(base)) return [own, ".ts", ".js"].map((extension) => base + extension);
  const source = base.replace(/js$/, "ts");
  return file.language === "typescript" ? [source, base] : [base, source];
}
