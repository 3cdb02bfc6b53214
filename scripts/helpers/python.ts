// Joins the Python package into the one file that a fix writes. Its modules' top-level names must therefore differ,
// and they import one another only at the top, by `from .module import name`.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const PYTHON_PACKAGE = "python/context_budget_paging";

const IMPORT = /^(?:import (.+)|from (\S+) import (?:\(([^)]*)\)|(.+)))\n/gm;
const TYPING_BLOCK = /^if TYPE_CHECKING:\n((?: {4}.*\n|\n(?= {4}))+)/gm;
const EXPORTS = /^__all__ = \[[^\]]*\]/m;
const DEFINITION = /^(?:(?:async )?def|class) (\w+)|^(\w+(?:, \w+)*)(?:: .*?)? = /gm;

interface Module {
  path: string;
  /** Each of another package, as "import a" or "from a import b", with one name. */
  imports: string[];
  typingImports: string[];
  body: string;
}

function pathOf(relative: string, importer: string): string {
  const name = relative.replace(/^\.+/, "");
  const base = join(dirname(importer), "../".repeat(relative.length - name.length - 1), ...name.split("."));
  return existsSync(`${base}.py`) ? `${base}.py` : join(base, "__init__.py");
}

/** Each module after those that it imports. */
function modulesFrom(path: string, seen = new Set<string>()): Module[] {
  if (seen.has(path)) return [];
  seen.add(path);
  const source = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  const unjoinable = /^ +from \..*|^from \.+ import.*|^from \.\S+ import (?:\([^)]*|.*) as .*/m.exec(source);
  if (unjoinable) throw new Error(`${path} cannot be joined into one file: ${unjoinable[0].trim()}`);

  const before: Module[] = [];
  const imports: string[] = [];
  for (const [, plain, from = "", wrapped, inline] of source.matchAll(IMPORT)) {
    const names = (plain ?? wrapped ?? inline ?? "").split(",").map((name) => name.trim());
    if (from.startsWith(".")) before.push(...modulesFrom(pathOf(from, path), seen));
    else imports.push(...names.filter(Boolean).map((name) => `${from && `from ${from} `}import ${name}`));
  }
  const typingImports = Array.from(source.matchAll(TYPING_BLOCK), ([, block = ""]) => block.trimEnd());
  const body = source.replace(IMPORT, "").replace(TYPING_BLOCK, "").trim();
  return [...before, { path, imports, typingImports, body }];
}

function checkNames(modules: Module[]): void {
  const owners = new Map<string, string>();
  for (const { path, body } of modules) {
    const names = Array.from(body.matchAll(DEFINITION), ([, name, list = ""]) => name ?? list.split(", "));
    for (const name of names.flat()) {
      const owner = owners.get(name) ?? path;
      if (owner !== path) throw new Error(`${owner} and ${path} both define ${name}.`);
      owners.set(name, path);
    }
  }
}

/** `__future__`, plain imports, and then one line for each module that names come from. */
function importLines(imports: string[]): string {
  const sorted = Array.from(new Set(imports)).sort();
  const namesFrom = new Map<string, string[]>();
  for (const [opening = "", name] of sorted.map((line) => line.split(" import ")))
    if (name) namesFrom.set(opening, [...(namesFrom.get(opening) ?? []), name]);
  const [future, ...others] = Array.from(namesFrom, ([from, names]) => `${from} import ${names.join(", ")}`);
  return [future, "", ...sorted.filter((line) => line.startsWith("import ")), ...others].join("\n");
}

/** The helper without its header. */
export function pythonHelper(folder = PYTHON_PACKAGE): string {
  const modules = modulesFrom(join(folder, "__init__.py"));
  const entry = modules.pop() as Module;
  for (const module of modules)
    module.body = module.body
      .replace(EXPORTS, "")
      .replace(/\n{4,}/g, "\n\n\n")
      .trim();
  checkNames(modules);
  const all = [...modules, entry];
  const typing = Array.from(new Set(all.flatMap(({ typingImports }) => typingImports)));
  const [, about = "", exports = ""] = /^((?:#.*\n)*)\s*([^]*)$/.exec(entry.body) ?? [];
  const opening = [
    about + importLines(["from __future__ import annotations", ...all.flatMap(({ imports }) => imports)]),
    ...(typing.length > 0 ? [`if TYPE_CHECKING:\n${typing.join("\n")}`] : []),
    exports,
  ];
  return `${[opening.join("\n\n"), ...modules.map(({ body }) => body)].join("\n\n\n")}\n`;
}
