// Which other files see a declaration. To tell, they are parsed.
import { parse } from "node:path";
import { fieldAt, manifestIn } from "../helper/dependency";
import { packageFolderOf } from "../project/files";
import { follow } from "../project/follow";
import { isTestFrom } from "../project/layout";
import { bindingOf, importsOf } from "../syntax/bindings";
import { isClass, resolve } from "../syntax/constants";
import { asMember, outermost, unwrap } from "../syntax/expressions";
import { statementOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { readsOf } from "./uses";

const MAX_LEVELS = 4;

/** The variable or class at the top of its file that has this value. */
export function topNameOf(value: Node): Node | undefined {
  const holder = isClass(value) ? value : outermost(value).parent;
  const name = holder?.child("name") ?? holder?.child("left");
  return name && bindingOf(name)?.scope === value.file.root ? name : undefined;
}

/**
 * What an imported name stands for, if it is declared in the same package and read nowhere but here. `mayShare` is
 * asked about the other reads, if there are any.
 */
export function importedForThisUse(
  expression: Node,
  mayShare: (others: Node[]) => boolean = () => false,
): Node | undefined {
  const { file, start } = unwrap(expression);
  const value = follow(expression);
  if (value.file.path === file.path || resolve(expression) !== unwrap(expression)) return undefined;
  const name = packageFolderOf(value.file) === packageFolderOf(file) ? topNameOf(value) : undefined;
  const reads = (name && readsEverywhere(name)) ?? [];
  const others = reads.filter((read) => read.file.path !== file.path || read.start !== start);
  return others.length < reads.length && (others.length === 0 || mayShare(others)) ? value : undefined;
}

export function readsEverywhere(name: Node): Node[] | undefined {
  const far = readsElsewhere(name);
  return far && [...readsOf(name).filter((read) => !onlyPassesOn(read)), ...far];
}

/** Where other files read a name from the top of its own. Undefined if some readers may be out of sight. */
export function readsElsewhere(name: Node): Node[] | undefined {
  const { file: home, text } = name;
  const passesOn = new RegExp(String.raw`\b(export|import)\s*\*(?!\s*as\b)|\bexport\s*\{[^}]*\b${text}\b`);
  const sources = new Map([[home.path, home]]);
  const importers = new Map<string, SourceFile>();
  for (const source of sources.values()) {
    if (isEntry(source) || new RegExp(String.raw`\bexport\s*\{[^}]*\b${text} as `).test(source.text))
      return undefined;
    for (const file of home.project.importersOf(source).filter(({ path }) => path !== home.path)) {
      importers.set(file.path, file);
      if (passesOn.test(file.text) || (file.dialect.declaresByAssigning && file.text.includes(text)))
        sources.set(file.path, file);
    }
  }
  const takesWholeModule = (file: SourceFile): boolean =>
    importsOf(file).some(
      (it) =>
        follow(it.name).is("root") &&
        sources.has(follow(it.name).file.path) &&
        readsOf(it.name).some(
          ({ parent }) => !parent?.is("member_expression", "attribute", "nested_type_identifier"),
        ),
    );
  if ([...importers.values()].some(takesWholeModule)) return undefined;
  return [...importers.values()]
    .flatMap((file) => [
      ...importsOf(file).flatMap((it) => (it.imported === text ? readsOf(it.name) : [])),
      ...file.nodesOfType("identifier").filter((it) => it.text === text && isStarred(it)),
      ...file
        .nodesOfType("member_expression", "attribute")
        .filter((it) => asMember(it)?.name === text && !it.parent?.is("type_query")),
    ])
    .filter((read) => !onlyPassesOn(read));
}

/** Bound by `from module import *`, if at all. */
const isStarred = (name: Node): boolean =>
  name.file.nodesOfType("wildcard_import").length > 0 && name.field !== "attribute" && !bindingOf(name);

function onlyPassesOn(read: Node): boolean {
  return (
    read.parent?.is("export_specifier") === true ||
    (read.is("shorthand_property_identifier") && statementOf(read).text.startsWith("module.exports"))
  );
}

/** Whether one program holds both: one imports the other, or a third imports the two, however indirectly. */
export function areJoined(one: SourceFile, other: SourceFile): boolean {
  const above = [one, other].map((file) => new Map([[file.path, file]]));
  const meet = (): boolean => [...(above[0]?.keys() ?? [])].some((path) => above[1]?.has(path));
  if (meet()) return true;
  for (let level = 0; level < MAX_LEVELS; level++) {
    for (const files of above) {
      for (const importer of [...files.values()].flatMap((file) => file.project.importersOf(file)))
        if (!isTestFrom(one.path, importer.path)) files.set(importer.path, importer);
      if (meet()) return true;
    }
  }
  return false;
}

/** What a library's entry exports is used by people whose code we cannot see. */
export function isEntry(file: SourceFile): boolean {
  const { name } = parse(file.path);
  const folder = packageFolderOf(file);
  if (file.isPython || folder === undefined) return name === "__init__";
  const entries = JSON.stringify(
    ["main", "module", "exports"].map((key) => fieldAt(manifestIn(folder), key)),
  );
  return entries.includes("*") || entries.split(/["/.]/).includes(name);
}
