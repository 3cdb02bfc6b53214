import { basename } from "node:path";
import { PAGE_DESCRIPTION, Refusal, type HelperName } from "../handler";
import { UPDATE_COMMAND } from "../helper/header";
import { pythonImport } from "../helper/python-import";
import { exportedName, helperExportOf, isHelperModule } from "../helper-names";
import { declares, importsOf } from "../syntax/bindings";
import { addItem, insert, insertAfter, styleOf, within, type Edit } from "../syntax/edits";
import { statementOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { helperPlaceFor, type HelperPlace } from "./helper-place";

const RELEASED_EXPORTS: HelperName[] = ["paginate", "paginateList", "readPage", "PAGE_REF", "READ_PAGE"];

export function refuseOutdated({ path }: HelperPlace, consequence: string): never {
  throw new Refusal(
    `its helper, ${basename(path)}, is out of date and ${consequence}. Update it first: ${UPDATE_COMMAND}`,
  );
}

/** Hands out names for the helper's exports, and imports those that were used. */
export class HelperImports {
  private readonly missing = new Map<HelperName, string>();

  constructor(private readonly original: SourceFile) {}

  nameFor(name: HelperName): string {
    const { original: file } = this;
    const imported = importsOf(file).find((definition) => helperExportOf(definition.name) === name);
    if (imported) return imported.name.text;
    let local = exportedName(file, name);
    while (declares(file, local))
      local = file.isPython || /^[A-Z]/.test(name) ? `${local}_` : `${local}Result`;
    this.missing.set(name, local);
    return local;
  }

  edits(file: SourceFile, place: HelperPlace): Edit[] {
    const used = [...this.missing].filter(([, local]) =>
      file.nodesOfType("identifier").some(({ text }) => text === local),
    );
    const itemsFor = (keyword: string): string =>
      used
        .map(([name, local]) =>
          exportedName(file, name) === local ? local : `${exportedName(file, name)}${keyword}${local}`,
        )
        .sort()
        .join(", ");
    if (used.length === 0) return [];
    const lacking = place.isReleased && used.find(([name]) => !RELEASED_EXPORTS.includes(name));
    if (lacking) refuseOutdated(place, `has no ${exportedName(file, lacking[0])}`);

    const lists = importsOf(file)
      .filter(({ module, imported }) => isHelperModule(module) && imported !== "*" && imported !== "default")
      .filter(({ name }) => helperExportOf(name))
      .flatMap(
        ({ name }) =>
          name.closest((node) => node.is("named_imports", "object_pattern", "import_from_statement")) ?? [],
      );
    if (lists.length > 0) {
      return [...new Set(lists)].flatMap((list) =>
        addSorted(list, itemsFor(list.is("object_pattern") ? ": " : " as ").split(", ")),
      );
    }
    const firstUse = file
      .nodesOfType("identifier")
      .find(({ text }) => used.some(([, local]) => local === text));
    if (!file.isPython) return [placeImport(file, importStatement(file, place, itemsFor), firstUse)];
    const { statement, edits } = pythonImport(file, place, itemsFor(" as "));
    return [...edits, placeImport(file, statement, firstUse)];
  }
}

/** The imports of a fix that spans files. `home` holds the tool's code, and `place` is its helper. */
export class FixImports {
  private readonly byPath = new Map<string, { file: SourceFile; imports: HelperImports }>();

  constructor(
    private readonly home: SourceFile,
    private readonly place: HelperPlace,
    private readonly runtimeFolder: string,
  ) {}

  nameFor(name: HelperName, file = this.home): string {
    // A file of schemas may be bundled for a browser, so one sentence is not worth an import there.
    if (name === "PAGE_REF" && file.path !== this.home.path) return styleOf(file).quote(PAGE_DESCRIPTION);
    const known = this.byPath.get(file.path) ?? { file, imports: new HelperImports(file) };
    this.byPath.set(file.path, known);
    return known.imports.nameFor(name);
  }

  edits(versionOf: (file: SourceFile) => SourceFile): Edit[] {
    return [...this.byPath.values()].flatMap(({ file, imports }) => {
      const now = versionOf(file);
      return within(now, imports.edits(now, this.placeFor(file)));
    });
  }

  private placeFor(file: SourceFile): HelperPlace {
    if (file.path === this.home.path) return this.place;
    const { path, text } = this.place;
    const created = new Map(text === null ? [] : [[path, text]]);
    const own = file.project.withTexts(created, () => helperPlaceFor(file, this.runtimeFolder));
    if (own.path !== path)
      throw new Refusal(`${basename(file.path)} and ${basename(this.home.path)} cannot share a helper`);
    return own;
  }
}

/** A linter may want the names in order, as the first fix wrote them. */
function addSorted(list: Node, items: string[]): Edit[] {
  const names = list.children.filter(({ field }) => field !== "module_name");
  const nextTo = (item: string): Node | undefined => names.find(({ text }) => text > item);
  const inner = items.filter(nextTo).flatMap((item) => addItem(list, item, nextTo(item)));
  const last = items.filter((item) => !nextTo(item)).join(", ");
  if (!last) return inner;
  const isPython = list.is("import_from_statement");
  return [
    ...inner,
    ...(isPython ? [insert(names.at(-1)?.end ?? list.end, `, ${last}`)] : addItem(list, last)),
  ];
}

function importStatement(
  file: SourceFile,
  place: HelperPlace,
  itemsFor: (keyword: string) => string,
): string {
  const { quote, end } = styleOf(file);
  if (place.template === "paging.cjs")
    return `const { ${itemsFor(": ")} } = require(${quote(place.specifier)})${end}`;
  return `import { ${itemsFor(" as ")} } from ${quote(place.specifier)}${end}`;
}

function placeImport(file: SourceFile, statement: string, firstUse: Node | undefined): Edit {
  const before = file.root.children.filter(({ end }) => end <= (firstUse?.start ?? 0));
  const imports = new Set(importsOf(file).map(({ name }) => statementOf(name)));
  const last = before.findLast((node) => imports.has(node) || node.is("future_import_statement"));
  if (last) {
    // Python sets the project's own imports apart from those of packages.
    const packageOf = (text: string): string | undefined => /^from (\w*)\./.exec(text)?.[1];
    const isOwn = packageOf(statement) !== undefined && packageOf(statement) === packageOf(last.text);
    return insertAfter(last, file.isPython && !isOwn ? `\n${statement}` : statement);
  }
  const isPreamble = (node: Node): boolean =>
    node.is("hash_bang_line") || (node.is("expression_statement") && node.children[0]?.is("string") === true);
  const preamble = before
    .slice(
      0,
      Math.max(
        0,
        [...before, file.root].findIndex((node) => !isPreamble(node)),
      ),
    )
    .at(-1);
  if (preamble) return insertAfter(preamble, `\n${statement}`);
  const header = /^\ufeff?(#(!|.*coding[:=]).*\r?\n)*/.exec(file.text)?.[0] ?? "";
  return insert(header.length, `${statement}\n\n`);
}
