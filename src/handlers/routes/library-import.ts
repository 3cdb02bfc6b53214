import { Refusal } from "../handler";
import { declares, importsOf } from "../syntax/bindings";
import { type Edit, insertAfter, styleOf } from "../syntax/edits";
import { statementOf } from "../syntax/functions";
import type { SourceFile } from "../syntax/tree";

/** Imports `name` from a library that the file's framework depends on. */
export function addImport(file: SourceFile, module: string, name: string): Edit {
  const statements = importsOf(file).map((definition) => statementOf(definition.name));
  const firstOther = file.root.children.find((node, at) => at > 0 && !statements.includes(node));
  const atTop = statements.filter(({ parent }) => parent === file.root).sort((a, b) => a.start - b.start);
  const last = atTop.findLast(({ start }) => start < (firstOther?.start ?? Infinity)) ?? atTop[0];
  if (!last || declares(file, name)) throw new Refusal(`${name} cannot be imported from ${module} here`);
  if (file.isPython) return insertAfter(last, `from ${module} import ${name}`);
  const style = styleOf(file);
  const line = last.is("import_statement")
    ? `import { ${name} } from ${style.quote(module)}`
    : `const { ${name} } = require(${style.quote(module)})`;
  return insertAfter(last, line + style.end);
}

/** The file's own name for a library's export, with the import to add if it has none. */
export function nameFrom(
  file: SourceFile,
  modules: RegExp,
  module: string,
  name: string,
): { name: string; edits: Edit[] } {
  const own = importsOf(file).find((it) => it.imported === name && modules.test(it.module));
  return own ? { name: own.name.text, edits: [] } : { name, edits: [addImport(file, module, name)] };
}
