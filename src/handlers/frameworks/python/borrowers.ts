// A plain function shows no sign of being a tool. The files that may make it one are found by their words.
import { basename, dirname, parse, relative, sep } from "node:path";
import { isTestPath } from "../../project/layout";
import { importsOf } from "../../syntax/bindings";
import type { Node, Source, SourceFile } from "../../syntax/tree";
import { refuse } from "../declared/declaration";

/** Where a list of tools is written, or a function is handed to a framework. */
const HANDS_OVER =
  /(?:tools|TOOLS)\w*(?::[^=\n]{1,80})? *\+?= *|tools\w*\.(?:append|extend)(?=\()|(?:\.(?:add_tool|add_function|tool|tool_plain|bind_tools|from_function|from_defaults|from_tools_or_functions)|\b(?:tool|function_tool|register_tool|create_\w*agent|(?:Structured|Function)?Tool(?:set|Node)?))(?=\()/g;
const REGISTERS = /\.(add_)?tool\(|\b(function_)?tool\(|Tool\.from_|FunctionTool\(/;
const LOOP = /\bfor \w+ in /g;
/** A name that is neither called, nor a keyword, nor the owner of another. */
const REFERENCE = /(\.?)\b([A-Za-z_]\w*)\b(?![(=.])/g;
const TOP_NAMES = /^[ \t]*(?:async )?def (\w+)|^(\w+)(?::[^=\n]*)? = [[(]/gm;
const MAX_EXPRESSION = 4000;
/** Bounds the work for a name that many files use. The others list the tool themselves. */
const MAX_BORROWERS = 8;

/**
 * The names from other files that this one may hand over, each after every module that it imports. Where it registers
 * tools, also "@NAME" for its functions that hold another, which may be decorators.
 */
function handedOver(text: string, path: string): string[] {
  const imports = text.match(/^[ \t]*(from \S+ )?import (\([^)]*\)|.*)/gm)?.join("\n") ?? "";
  const starts = isTestPath(path) ? [] : [...text.matchAll(HANDS_OVER)];
  if (starts.length === 0) return [];
  const registers = REGISTERS.test(text);
  const imported = new Set(imports.match(/\w+/g));
  const originals = new Map(
    Array.from(imports.matchAll(/(\w+) as (\w+)/g), ([, name, alias]) => [alias, name]),
  );
  const names = [...starts, ...(registers ? text.matchAll(LOOP) : [])]
    .filter(({ index }) => text[text.lastIndexOf("\n", index) + 1] !== "@")
    .flatMap((start) => [...expressionAt(text, start.index + start[0].length).matchAll(REFERENCE)])
    .flatMap(([, dot, name = ""]) =>
      dot || imported.has(name) || imports.includes("*") ? (originals.get(name) ?? name) : [],
    );
  const decorators = Array.from(registers ? text.matchAll(/\bdef (\w+)\([^]*?(?=\bdef |$)/g) : [])
    .filter(([head]) => !/\n\s*return\b/.test(head) || REGISTERS.test(head))
    .map(([, name]) => `@${name}`);
  const modules =
    imports.match(/(?<=^[ \t]*from \S*)\w+(?= )|(?<=^[ \t]*(from \S+ )?import [\w., ]*)\b[a-z_]\w*/gm) ?? [];
  const isSibling = /^[ \t]*from \.+ /m.test(imports);
  const homes = [...new Set([...modules, ...(isSibling ? [basename(dirname(path))] : [])])];
  return [
    ...new Set([
      ...[...new Set(names)].flatMap((name) => homes.map((home) => `${home}.${name}`)),
      ...decorators,
    ]),
  ];
}

/** To the end of the line on which its brackets close, without strings and comments. */
function expressionAt(text: string, start: number): string {
  let [depth, code] = [0, ""];
  for (const [token] of text
    .slice(start, start + MAX_EXPRESSION)
    .matchAll(/"[^"\n]*"|'[^'\n]*'|#.*|[\w. ]+|[^]/g)) {
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (depth < 0 || (depth === 0 && /^[\n,]$/.test(token))) break;
    if (!/^["'#]/.test(token)) code += token;
  }
  return code;
}

/** The paths of the files that may hand over one of this file's functions, or one of its lists. */
export function borrowersOf({ path, text, project }: Source): string[] {
  if (!path.endsWith(".py")) return [];
  const index = project.indexOf(path, handedOver);
  const homes = [parse(path).name, basename(dirname(path))];
  const found = Array.from(text.matchAll(TOP_NAMES), ([, fn, list]) => fn ?? list).flatMap((name) =>
    homes.flatMap((home) => index.get(`${home}.${name}`) ?? []),
  );
  // The same names recur in a repository of many examples, so the nearest files come first.
  const distance = (other: string): number => relative(path, other).split(sep).length;
  return [...new Set(found)]
    .filter((it) => it !== path)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MAX_BORROWERS);
}

/** Whether a file that registers tools may define a decorator of this name. */
export function mayBeWrapper({ path, project }: Source, name: string): boolean {
  return project.indexOf(path, handedOver).has(`@${name}`);
}

export function mayUseWrapper(source: Source): boolean {
  const decorators = source.path.endsWith(".py")
    ? [...source.text.matchAll(/^[ \t]*@(?:\w+\.)*(\w+)/gm)]
    : [];
  return decorators.some(([, name = ""]) => mayBeWrapper(source, name));
}

/** Refuses a function that any file does more with than to list it, or to hand it over at one of `uses`. */
export function requireOnlyUses(fn: Node, uses: Node[]): void {
  const name = fn.child("name")?.text ?? "";
  const importers = (file: SourceFile): SourceFile[] => file.project.importersOf(file);
  const near = importers(fn.file);
  const far = near.filter(({ path }) => path.endsWith("__init__.py")).flatMap(importers);
  for (const file of new Set([fn.file, ...near, ...far])) {
    const aliases = importsOf(file).flatMap((it) => (it.imported === name ? it.name.text : []));
    const other = file.nodesOfType("identifier").find((node) => {
      if (![name, ...aliases].includes(node.text) || node.field === "name" || node.field === "object")
        return false;
      const use = node.field === "attribute" ? (node.parent ?? node) : node;
      const isImport = node.closest(({ type }) => type.startsWith("import_"));
      return !isImport && !use.parent?.is("list", "tuple") && !uses.some((it) => it.contains(use));
    });
    if (other)
      refuse(`line ${file.lineAt(other.start)} of ${basename(file.path)} uses it too, and would get pages`);
  }
}
