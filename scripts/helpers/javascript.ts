// Joins the pager's modules into the one file that a fix writes. Their top-level names must therefore differ.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { format, resolveConfig } from "prettier";
import ts from "typescript";

const FOLDER = "src/runtime";
const ENTRY = "paging";

const sourceOf = (name: string): ts.SourceFile =>
  ts.createSourceFile(name, readFileSync(`${FOLDER}/${name}.ts`, "utf8"), ts.ScriptTarget.Latest, true);

const isLink = (node: ts.Node): node is ts.ImportDeclaration | ts.ExportDeclaration =>
  ts.isImportDeclaration(node) || ts.isExportDeclaration(node);

/** Each module after those that it imports. */
function modulesFrom(name: string, seen = new Set<string>()): ts.SourceFile[] {
  if (seen.has(name)) return [];
  seen.add(name);
  const source = sourceOf(name);
  const imported = source.statements
    .filter(isLink)
    .map((it) => posix.join(posix.dirname(name), it.moduleSpecifier?.getText().slice(1, -1) ?? ""));
  return [...imported.flatMap((other) => modulesFrom(other, seen)), source];
}

/** Only the entry's exports stay. */
function joinable(source: ts.SourceFile): string {
  const isEntry = source.fileName === ENTRY;
  const text = source.statements.filter(isLink).reduceRight((rest, link) => {
    const kept = isEntry && ts.isExportDeclaration(link) ? link.getText().replace(/ from ".*";$/, ";\n") : "";
    return rest.slice(0, link.getStart()) + kept + rest.slice(link.getEnd() + 1);
  }, source.text);
  return isEntry ? text : text.replace(/^export /gm, "");
}

export const typeScriptHelper = (): string => modulesFrom(ENTRY).map(joinable).join("\n");

/** People review these files, so they keep the comments and blank lines of their source. */
export async function javaScriptHelpers(source: string): Promise<{ mjs: string; cjs: string }> {
  // The compiler drops blank lines but keeps comments.
  const { outputText } = ts.transpileModule(source.replaceAll("\n\n", "\n//blank\n"), {
    compilerOptions: { target: ts.ScriptTarget.ES2020, module: ts.ModuleKind.ESNext },
  });
  const options = { ...(await resolveConfig(`${FOLDER}/${ENTRY}.ts`)), parser: "babel" };
  const mjs = await format(outputText.replace(/^ *\/\/blank$/gm, ""), options);
  const exported = /^export (?:\{([^}]*)\};\n|(?=function (\w+)))/gm;
  const names = Array.from(mjs.matchAll(exported), ([, list, name]) => (list ?? name ?? "").trim());
  return {
    mjs,
    cjs: `${mjs.replace(exported, "").replace(/\n{3,}/g, "\n\n")}\nmodule.exports = { ${names.join(", ")} };\n`,
  };
}
