// Where a JavaScript or TypeScript package keeps its helper: as high up as is still compiled and published.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { createFilesMatcher, parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import { folderWith, packageFolderOf, readText, realPathOf } from "../project/files";
import { foldersUp, Layout } from "../project/layout";
import { importsOf } from "../syntax/bindings";
import type { SourceFile } from "../syntax/tree";
import { fieldAt, manifestIn } from "./dependency";
import type { Template } from "./header";

/** The folders that may hold the file's helper, from its own up to the one that gets a new helper. */
export function scriptHomes(file: SourceFile, extension: string): string[] {
  const path = realPathOf(file);
  const root = packageFolderOf(file);
  if (root === undefined) return [dirname(path)];
  const folders = foldersUp(dirname(path), root);
  const published = publishedBy(root).map((entry) => basename(entry.replace(/\/?[^/]*[*{].*/, "")));
  const isCeiling = (folder: string): boolean =>
    ["src", ...published].includes(basename(folder)) ||
    ["tsconfig.json", "jsconfig.json", "Dockerfile"].some((name) => existsSync(join(folder, name)));
  const projects = folders.flatMap(projectsIn);
  const layout = new Layout();
  const sources = (): string[] => layout.sourcesIn(root);
  const top = folders.findIndex(
    (folder) =>
      folder === root ||
      isCeiling(folder) ||
      !projects.every((project) =>
        takes(project, path, join(dirname(folder), `paging${extension}`), sources),
      ),
  );
  return folders.slice(0, isPublishedByName(file) ? 1 : top + 1);
}

function publishedBy(root: string): string[] {
  const files = fieldAt(manifestIn(root), "files");
  return Array.isArray(files) ? files.map(String) : [];
}

/** The package's `files` name this very file, so they may leave out a new one beside it. */
export function isPublishedByName(file: SourceFile): boolean {
  const root = packageFolderOf(file);
  return root !== undefined && publishedBy(root).some((entry) => resolve(root, entry) === realPathOf(file));
}

interface Project {
  path: string;
  /** Undefined if it cannot be read, as when it extends a package that is not installed. */
  config: TsConfigJsonResolved | undefined;
}

function projectsIn(folder: string): Project[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => /^[jt]sconfig(\..+)?\.json$/.test(name))
    .map((name) => {
      const path = join(folder, name);
      try {
        return { path, config: parseTsconfig(path) };
      } catch {
        return { path, config: undefined };
      }
    });
}

const isInside = (folder: string, path: string): boolean => relative(folder, path).split(sep)[0] !== "..";

/** Whether a project that compiles `source` would compile `helper` too, and emit every file where it did. */
function takes({ path, config }: Project, source: string, helper: string, sources: () => string[]): boolean {
  const home = dirname(helper);
  if (!config) return home !== dirname(path);
  const { rootDir, outDir, noEmit } = config.compilerOptions ?? {};
  const includes = createFilesMatcher({ path, config });
  const root = rootDir === undefined ? undefined : resolve(dirname(path), rootDir);
  if (root && isInside(root, source) && !isInside(root, helper)) return false;
  // A file that only an import brings in is compiled all the same.
  const isCompiled = includes(source) ?? (config.files?.length && /\.[cm]?tsx?$/.test(source));
  if (!isCompiled) return true;
  if (!includes(helper)) return false;
  if (root || !outDir || noEmit) return true;
  // With no rootDir, the folder that all sources share is the root of the output.
  const branch = join(home, relative(home, source).split(sep)[0] ?? "");
  return sources().some((other) => isInside(home, other) && !isInside(branch, other) && includes(other));
}

function nearest(folder: string, name: string): string {
  const holder = folderWith(folder, name);
  return holder ? readText(join(holder, name)) : "";
}

const isModulePackage = (folder: string): boolean =>
  /"type"\s*:\s*"module"/.test(nearest(folder, "package.json"));

export function scriptTemplate(file: SourceFile): Template {
  if (file.language === "typescript") return "paging.ts";
  const hasModuleSyntax = file.nodesOfType("import_statement", "export_statement").length > 0;
  return hasModuleSyntax || loadsAsModule(realPathOf(file)) ? "paging.mjs" : "paging.cjs";
}

/** Whether Node takes this JavaScript file for an ES module. */
export function loadsAsModule(path: string): boolean {
  return /\.[cm]js$/i.test(path) ? /\.mjs$/i.test(path) : isModulePackage(dirname(path));
}

export function scriptSpecifier(file: SourceFile, helper: string): string {
  const folder = dirname(realPathOf(file));
  const [, stem = "", extension = ""] = /^(.*)(\.\w+)$/s.exec(relative(folder, helper)) ?? [];
  const path = stem.replaceAll(sep, "/") + importExtension(file, folder, extension);
  return path.startsWith("../") ? path : `./${path}`;
}

/** The file's own habit if it shows one, else what its project's settings demand. */
function importExtension(file: SourceFile, folder: string, extension: string): string {
  const compiled = extension.replace("t", "j");
  const modules = importsOf(file).map(({ module }) => module);
  const relatives = modules.filter((module) => module.startsWith(".") && !/\.(json|css|wasm)$/.test(module));
  if (relatives.some((module) => /\.[cm]?tsx?$/.test(module))) return extension;
  if (/^\.[cm]/.test(extension) || relatives.some((module) => /\.[cm]?jsx?$/.test(module))) return compiled;
  if (relatives.length > 0) return "";
  if (file.language === "javascript" || modules.some((module) => /^(npm|jsr):/.test(module)))
    return extension;

  const settings = nearest(folder, "tsconfig.json");
  if (/"(allowImportingTs|rewriteRelativeImport)Extensions"\s*:\s*true/.test(settings)) return extension;
  if (/"module(Resolution)?"\s*:\s*"node(next|\d\d)"/i.test(settings.replace(/"node10"/gi, "")))
    return compiled;
  const isBundled = /"name"\s*:\s*"next"|"noEmit"\s*:\s*true/.test(settings) && /"bundler"/i.test(settings);
  return isModulePackage(folder) && !isBundled ? compiled : "";
}
