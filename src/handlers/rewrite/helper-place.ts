// Which helper a file is to use, and how it has to name it.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { PAGE_PARAMETER, Refusal } from "../handler";
import { HELPER_MODULES, NPM_MODULE, PYTHON_MODULE } from "../helper-names";
import { dependsOnPager } from "../helper/dependency";
import { headerOf, templateOf, type Template } from "../helper/header";
import { importedHelper } from "../helper/imported";
import { pythonHomes, type PythonHome } from "../helper/python-import";
import {
  isPublishedByName,
  loadsAsModule,
  scriptHomes,
  scriptSpecifier,
  scriptTemplate,
} from "../helper/script-home";
import { outdatedHelper, templateAt } from "../helper/update";
import { packageFolderOf, readText, textNear } from "../project/files";
import { foldersUp } from "../project/layout";
import { importsOf } from "../syntax/bindings";
import type { SourceFile } from "../syntax/tree";

export interface HelperPlace {
  /** Empty for the package. */
  path: string;
  /** What to write there. Null when it is there already. */
  text: string | null;
  /** Its source, in the runtime folder. */
  template: Template;
  specifier: string;
  /** A Python module's folder may not be on the module path, so the import has to see to that. */
  needsOwnFolder?: boolean;
  /** It is of version 1, which takes no options. */
  isReleased: boolean;
  notes: string[];
}

/** The last statement of a version 1 helper, in each language. Edits seldom remove it, and a cut always does. */
const VERSION_1_END =
  /^export [^]*^function onDisk\b[^]*^}|^module\.exports\b[^]*}|^def _folder\b[^]*^(\t| {2}| {4})return .*\r?\n/m;

/** Whether a helper, which its user may have edited, stops before its end. `current` is today's text. */
function isCutShort(text: string, current: string): boolean {
  if (text.startsWith(current.trimEnd())) return false;
  return current.startsWith(text) || (headerOf(text)?.version === 1 && !VERSION_1_END.test(text));
}

/** The one that it imports, else the package, else one that its package has, else a new one. */
export function helperPlaceFor(file: SourceFile, runtimeFolder: string): HelperPlace {
  const template = file.isPython ? "paging.py" : scriptTemplate(file);
  const current = templateAt(join(runtimeFolder, template));
  const at = (path: string): Omit<HelperPlace, "specifier"> => {
    if (!existsSync(path)) return { path, text: current, template, isReleased: false, notes: [] };
    const text = readText(path);
    const outdated = outdatedHelper(path, text, runtimeFolder);
    const notes = outdated ? [`${outdated.message} ${outdated.remedy}`] : [];
    return { path, text: null, template, isReleased: (headerOf(text)?.version ?? 1) === 1, notes };
  };

  const imported = importedHelper(file);
  if (imported ? imported.isPackage : dependsOnPager(file)) {
    const specifier = file.isPython ? PYTHON_MODULE : NPM_MODULE;
    return { path: "", text: null, template, specifier, isReleased: false, notes: [] };
  }
  if (imported) {
    const { path, specifier } = imported;
    if (!path) throw new Refusal(`the helper that it imports, ${specifier}, cannot be found`);
    const text = existsSync(path) ? readText(path) : current;
    if (isCutShort(text, current))
      throw new Refusal(
        `the helper that it imports, ${basename(path)}, is cut short and must be restored first`,
      );
    if (!headerOf(text) && !text.includes(PAGE_PARAMETER))
      throw new Refusal(`it takes names that the helper needs from its own ${basename(path)}`);
    return { ...at(path), specifier };
  }

  const extension = extname(file.path).toLowerCase().replace(/x$/, "");
  const homes: PythonHome[] = file.isPython
    ? pythonHomes(file)
    : scriptHomes(file, extension).map((folder) => ({ folder, prefix: undefined }));
  const notes: string[] = [];
  const isUsable = (path: string): boolean => {
    const text = textNear(file, path);
    if (!isCutShort(text, current))
      return headerOf(text) !== undefined && suits(path, text, template, extension);
    notes.push(
      `${basename(path)} is cut short, so this fix does not use it. Delete it unless another file imports it.`,
    );
    return false;
  };
  const found = homes.flatMap((home) =>
    entriesIn(file, home.folder)
      .filter((entry) => HELPER_MODULES.includes(entry.replace(file.dialect.extension, "")))
      .filter((entry) => extname(entry) && isUsable(join(home.folder, entry)))
      .map((entry) => ({ home, entry })),
  );
  const isHidden = (home: PythonHome, entry: string): boolean =>
    file.isPython && !home.prefix && isShadowed(file, home.folder, entry, current);
  const home = homes.at(-1) as PythonHome;
  const chosen = found.find((it) => !isHidden(it.home, it.entry)) ?? {
    home,
    entry: HELPER_MODULES.map((name) => name + extension).find(
      (entry) => isFree(file, home.folder, entry) && !isHidden(home, entry),
    ),
  };
  if (!chosen.entry) throw new Refusal("every name for the helper file is taken in its folder");

  const place = at(join(chosen.home.folder, chosen.entry));
  if (place.text !== null && !file.isPython && isPublishedByName(file))
    notes.push(`Add ${chosen.entry} to "files" in package.json.`);
  place.notes.push(...notes);
  if (!file.isPython) return { ...place, specifier: scriptSpecifier(file, place.path) };
  const { prefix } = chosen.home;
  return {
    ...place,
    specifier: (prefix ?? "") + basename(chosen.entry, ".py"),
    needsOwnFolder: prefix === undefined,
  };
}

function entriesIn({ project }: SourceFile, folder: string): string[] {
  const unsaved = [...project.texts.keys()].filter((path) => dirname(path) === folder);
  return [...(existsSync(folder) ? readdirSync(folder) : []), ...unsaved.map((path) => basename(path))];
}

/** Whether a file that wants this template can import that helper. Node must load it as what it is. */
function suits(path: string, text: string, template: Template, extension: string): boolean {
  if (templateOf(path, text) !== template) return false;
  if (extname(path) === extension) return true;
  return template !== "paging.ts" && loadsAsModule(path) === (template === "paging.mjs");
}

/** `./paging.js` can mean paging.ts, and `paging` a folder. `paging.ts.123` is another fix's draft. */
function isFree(file: SourceFile, folder: string, entry: string): boolean {
  const name = basename(entry, extname(entry));
  const isRival = (other: string): boolean =>
    other.toLowerCase().split(".")[0] === name &&
    !other.startsWith(`${entry}.`) &&
    (other === name || other.endsWith(".py") === file.isPython);
  return (
    !entriesIn(file, folder).some(isRival) &&
    !importsOf(file).some(({ module }) => module.split(".")[0] === name)
  );
}

/** Python has one module of a name, and a folder above this one may be on its path first. */
function isShadowed(file: SourceFile, folder: string, entry: string, current: string): boolean {
  const root = packageFolderOf(file);
  const own = readText(join(folder, entry)) || current;
  return foldersUp(dirname(folder), root === folder ? undefined : root)
    .slice(0, root === folder ? 0 : 5)
    .some(
      (above) =>
        existsSync(join(above, basename(entry, ".py"), "__init__.py")) ||
        (existsSync(join(above, entry)) &&
          headerOf(readText(join(above, entry)))?.version !== headerOf(own)?.version),
    );
}
