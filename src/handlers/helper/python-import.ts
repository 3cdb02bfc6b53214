// Where a Python module's helper goes, and an import of it that works however the module is loaded.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../handler";
import { readText, realPathOf } from "../project/files";
import { foldersUp } from "../project/layout";
import type { HelperPlace } from "../rewrite/helper-place";
import { importsOf } from "../syntax/bindings";
import { hang, insert, styleOf, type Edit } from "../syntax/edits";
import type { Node, SourceFile } from "../syntax/tree";

/** A folder that may hold the helper. `prefix` goes before the helper's name in an import. */
export interface PythonHome {
  folder: string;
  /** Undefined where nothing shows how the module is loaded, so its import must allow for every way. */
  prefix: string | undefined;
}

/** A project's own folder may have such a name, and still not be what the import means. */
const FRAMEWORKS = /^(mcp|fastmcp|agents|anthropic|openai|google|claude_agent_sdk|lang\w+|pydantic\w*)\b/;

const isPackage = (folder: string): boolean => existsSync(join(folder, "__init__.py"));

/** The imports that always run before the module's own code. What they reach, an import after them reaches too. */
function openingImports(file: SourceFile): Array<{ module: string; imported: string; statement: Node }> {
  const isCode = ({ type, text }: Node): boolean => type.endsWith("_definition") || /\blambda\b/.test(text);
  const end = file.root.children.find(isCode)?.start ?? Infinity;
  return importsOf(file).flatMap(({ name, module, imported }) => {
    const statement = name.closest(({ parent }) => parent === file.root);
    const isPlain = statement?.is("import_statement", "import_from_statement") && statement.start < end;
    return statement && isPlain ? { module, imported, statement } : [];
  });
}

/** From the module's own folder up to the one that gets a new helper: the outermost package that it is sure to reach. */
export function pythonHomes(file: SourceFile): PythonHome[] {
  const own = realPathOf(file);
  const folders = foldersUp(dirname(own));
  const imports = openingImports(file);

  /** `import json` beside a json.py may mean either, but a name that is taken from it tells them apart. */
  const isFoundIn = (root: string, { module, imported }: (typeof imports)[number]): boolean => {
    const path = join(root, ...module.split("."));
    if (FRAMEWORKS.test(module) || `${path}.py` === own) return false;
    if (imported === "*") return module.includes(".") && existsSync(`${path}.py`);
    const source = readText(`${path}.py`) || readText(join(path, "__init__.py"));
    const defines = new RegExp(`^((async )?def |class |from \\.\\S* import .*\\b)?${imported}\\b`, "m");
    return defines.test(source) || existsSync(join(path, `${imported}.py`));
  };
  const absolute = imports.filter(({ module }) => !module.startsWith("."));
  const depth = Math.max(0, ...imports.map(({ module }) => /^\.*/.exec(module)?.[0].length ?? 0));
  let homes = folders.slice(0, depth).map((folder, up) => ({ folder, prefix: ".".repeat(up + 1) }));
  for (const [top, folder] of folders.entries()) {
    const names = folders.slice(0, top + 1).map((it) => basename(it));
    if (!/^[a-z_]\w*$/i.test(basename(folder))) break;
    const isOwn = (it: (typeof imports)[number]): boolean =>
      it.module.split(".")[0] === basename(folder) && isFoundIn(dirname(folder), it);
    if (top < depth || !absolute.some(isOwn)) continue;
    const prefixAt = (up: number): string => `${names.slice(up).reverse().join(".")}.`;
    homes = folders.slice(0, top + 1).map((it, up) => ({ folder: it, prefix: prefixAt(up) }));
    break;
  }
  // A folder with no __init__.py may be a namespace that other projects share.
  const outermost = homes.findLastIndex(({ folder }) => isPackage(folder));
  if (homes.length > 0) return homes.slice(0, Math.max(outermost, 0) + 1);
  const folder = dirname(own);
  return [{ folder, prefix: absolute.some((it) => isFoundIn(folder, it)) ? "" : undefined }];
}

/** `items` is what follows `import`. The edits bring in the modules that the statement needs. */
export function pythonImport(
  file: SourceFile,
  { specifier, needsOwnFolder, path }: HelperPlace,
  items: string,
): { statement: string; edits: Edit[] } {
  const plain = `from ${specifier} import ${items}`;
  if (!needsOwnFolder) return { statement: plain, edits: [] };

  // Last on the path, the folder hides no other module.
  let statement = `sys.path.append(os.path.dirname(os.path.realpath(__file__)))\n${plain}`;
  if (isPackage(dirname(path))) {
    const block = (code: string): string => hang(`\n${code}`, styleOf(file).indent);
    const relative = `from .${specifier} import ${items}`;
    statement = `try:${block(relative)}\nexcept ImportError:  # Not loaded as part of its package.${block(`${statement}  # type: ignore`)}`;
  }
  const imports = openingImports(file);
  const missing = ["os", "sys"].filter((name) => {
    const rival = importsOf(file).find((it) => it.name.text === name);
    if (rival && (rival.imported !== "*" || rival.module.split(".")[0] !== name))
      throw new Refusal(`it uses the name ${name} for something else`);
    return !imports.some(
      (it) => it.statement.is("import_statement") && rival && it.statement.contains(rival.name),
    );
  });
  const [first] = imports;
  if (!first)
    return { statement: `${missing.map((name) => `import ${name}\n`).join("")}\n${statement}`, edits: [] };
  return { statement, edits: importsAmong(first.statement, missing) };
}

/** In order among the file's first imports, which are those of the standard library unless they are a framework's. */
function importsAmong(first: Node, modules: string[]): Edit[] {
  const { file } = first;
  const block = /^(?:import (?!mcp|anthropic|openai).*\r?\n)*/.exec(file.text.slice(first.start))?.[0] ?? "";
  const isApart = block === "" && FRAMEWORKS.test(first.text.replace(/^\w+\s+/, ""));
  return modules.map((module) => {
    const next = [...block.matchAll(/^import (\w+)/gm)].find(([, other = ""]) => other > module);
    if (block && !next) return insert(first.start + block.trimEnd().length, `\nimport ${module}`);
    const gap = isApart && module === modules.at(-1) ? "\n" : "";
    return insert(first.start + (next?.index ?? 0), `import ${module}\n${gap}`);
  });
}
