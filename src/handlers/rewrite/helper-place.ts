// Where the helper file goes, and how this file has to name it.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { Refusal } from "../handler";
import { HELPER_MODULES } from "../helper-names";
import { importsOf } from "../syntax/bindings";
import type { SourceFile } from "../syntax/tree";

export interface HelperPlace {
  path: string;
  /** What to write there. Null when it is there already. */
  text: string | null;
  /** Its source, in the runtime folder. */
  template: "paging.ts" | "paging.mjs" | "paging.cjs" | "paging.py";
  specifier: string;
  /** A Python file in a package that may be run directly too, where neither form of import works both ways. */
  alsoRunsAsScript?: boolean;
  /** Helpers in the folder that were passed over, since they are cut short. */
  cutShort: string[];
}

const SIGNATURE = "Context Budget paging helper";

/** The last statement of a version 1 helper, in each language. Edits seldom remove it, and a cut always does. */
const VERSION_1_END =
  /^export [^]*^function onDisk\b[^]*^}|^module\.exports\b[^]*}|^def _folder\b[^]*^(\t| {2}| {4})return .*\r?\n/m;

/** Whether a helper, which its user may have edited, was written to its end. `current` is today's text. */
function isWhole(text: string, current: string): boolean {
  if (text.startsWith(current.trimEnd())) return true;
  if (current.startsWith(text)) return false;
  return !text.includes(`${SIGNATURE}, version 1.`) || VERSION_1_END.test(text);
}

export function helperPlaceFor(file: SourceFile, runtimeFolder: string): HelperPlace {
  const folder = dirname(realPathOf(file));
  const extension = extname(file.path).toLowerCase().replace(/x$/, "");
  const template = templateFor(file, folder);
  const current = readFileSync(join(runtimeFolder, template), "utf8");
  const siblings = existsSync(folder) ? readdirSync(folder) : [];
  const modules = importsOf(file).map(({ module }) => module);
  const cutShort: string[] = [];
  const name = HELPER_MODULES.find((candidate) => {
    const path = join(folder, candidate + extension);
    const text = readText(path);
    if (text.slice(0, 500).includes(SIGNATURE) || (existsSync(path) && current.startsWith(text))) {
      if (isWhole(text, current)) return true;
      cutShort.push(candidate + extension);
    }
    // `./paging.js` can mean paging.ts, and `paging` a folder. `paging.ts.123` is another fix's draft.
    const rivals = siblings.filter(
      (entry) =>
        entry.toLowerCase().split(".")[0] === candidate && !entry.startsWith(`${candidate}${extension}.`),
    );
    const isImported = modules.some((module) => module.split(".")[0] === candidate);
    return (
      !isImported && rivals.every((entry) => entry.endsWith(".py") !== file.isPython && entry !== candidate)
    );
  });
  if (!name) throw new Refusal("every name for the helper file is taken in its folder");
  const broken = cutShort.find((entry) =>
    modules.some((module) => module.split(/[./]/).includes(basename(entry, extension))),
  );
  if (broken)
    throw new Refusal(`the helper that it imports, ${broken}, is cut short and must be restored first`);

  const path = join(folder, name + extension);
  const place = { path, text: existsSync(path) ? null : current, template, cutShort };
  if (file.isPython) return { ...place, ...pythonModule(file, folder, name) };
  return { ...place, specifier: `./${name}${importExtension(file, folder, extension)}` };
}

/** Node and Python look for a script's imports beside the real file, not beside a link to it. */
function realPathOf({ path }: SourceFile): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

function templateFor(file: SourceFile, folder: string): HelperPlace["template"] {
  if (file.isPython) return "paging.py";
  if (file.language === "typescript") return "paging.ts";
  return isCommonJs(file, folder) ? "paging.cjs" : "paging.mjs";
}

function readText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

function nearest(folder: string, name: string): string {
  const path = foldersUp(folder)
    .map((it) => join(it, name))
    .find(existsSync);
  return path ? readText(path) : "";
}

const isModulePackage = (folder: string): boolean =>
  /"type"\s*:\s*"module"/.test(nearest(folder, "package.json"));

function isCommonJs(file: SourceFile, folder: string): boolean {
  if (/\.[cm]js$/i.test(file.path)) return /\.cjs$/i.test(file.path);
  return file.nodesOfType("import_statement", "export_statement").length === 0 && !isModulePackage(folder);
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

function pythonModule(
  file: SourceFile,
  folder: string,
  name: string,
): Pick<HelperPlace, "specifier" | "alsoRunsAsScript"> {
  const modules = importsOf(file).map(({ module }) => module);
  if (modules.some((module) => module.startsWith("."))) return { specifier: `.${name}` };

  // An import of the project's own code shows which folder is on the module path.
  const holds = (root: string, module: string): boolean => {
    const path = join(root, ...module.split("."));
    return (
      (existsSync(`${path}.py`) && `${path}.py` !== realPathOf(file)) || existsSync(join(path, "__init__.py"))
    );
  };
  for (const root of foldersUp(folder).slice(0, 5)) {
    const packages = relative(root, folder).split(sep).filter(Boolean);
    if (!packages.every((part) => /^[a-z_]\w*$/i.test(part))) break;
    const own = packages[0];
    if (
      modules.some((module) => holds(root, module) && (own === undefined || module.split(".")[0] === own))
    ) {
      return { specifier: [...packages, name].join(".") };
    }
  }

  const isScript = /__name__\s*==\s*["']__main__["']/.test(file.text);
  if (existsSync(join(folder, "__init__.py")) || isImportedFromAbove(file, folder)) {
    return isScript ? { specifier: name, alsoRunsAsScript: true } : { specifier: `.${name}` };
  }
  return { specifier: name };
}

/** A folder needs no `__init__.py` to be imported as a package. */
function isImportedFromAbove(file: SourceFile, folder: string): boolean {
  const above = dirname(folder);
  const [module, own] = [basename(folder), basename(realPathOf(file), ".py")];
  return (existsSync(above) ? readdirSync(above) : [])
    .filter((entry) => entry.endsWith(".py"))
    .map((entry) => readText(join(above, entry)))
    .some((text) => text.includes(`${module}.${own}`) || text.includes(`from ${module} import`));
}
