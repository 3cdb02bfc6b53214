// Whether a function on the way to a tool's result serves anything but that tool.
import type { Frame } from "../flow/frames";
import { neighboursHolding } from "../project/files";
import { isEntry } from "../routes/far-uses";
import { isExported } from "../routes/uses";
import { bindingOf } from "../syntax/bindings";
import { nameNodeOf, statementOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";

/** `code` is the tool's own. */
export function isShared({ fn, call }: Frame, code: Node[]): boolean {
  const name = nameNodeOf(fn);
  if (!name) return !code.some((part) => part.contains(fn));
  const isOther = (use: Node): boolean =>
    !use.parent?.is("type_query") && ![call.node, fn, ...code].some((part) => part.contains(use));
  const binding = bindingOf(name);
  const isMethod = binding?.scope.is("class_definition") ?? true;
  const uses = isMethod ? named(fn.file, [name.text]).filter((it) => it !== name) : binding?.references;
  if (uses?.some(isOther)) return true;

  const caller = call.node.file;
  const isImported = caller.path !== fn.file.path;
  if (!isImported && statementOf(fn).is("export_statement")) return true;
  if (!isImported && !isMethod && !fn.file.isPython) return false;

  const inCaller = isImported ? named(caller, [name.text, call.name]).filter(isForeignUse) : [];
  const importers = fn.file.project.importersOf(fn.file).filter(({ path }) => path !== caller.path);
  // A method is also called from files that are only handed an instance.
  const holders = isMethod
    ? neighboursHolding(fn.file, `.${name.text}`).filter((it) => it !== caller.text)
    : [];
  return (
    inCaller.some(isOther) ||
    holders.length > 0 ||
    importers.some(
      (other) => named(other, [name.text]).length > 0 || /\b(export|import) \*/.test(other.text),
    ) ||
    (importers.length > 0 && /export default|module\.exports\s*=\s*[^\s{]/.test(fn.file.text)) ||
    (isImported && (fn.file.isPython ? isExported(name) : /\bexport \*/.test(caller.text))) ||
    (isImported && isEntry(fn.file))
  );
}

const named = (file: SourceFile, names: string[]): Node[] =>
  file
    .nodesOfType(
      "identifier",
      "property_identifier",
      "shorthand_property_identifier",
      "shorthand_property_identifier_pattern",
    )
    .filter(({ text }) => names.includes(text));

/** It reads something that its file does not define. */
function isForeignUse(name: Node): boolean {
  const definitions = bindingOf(name)?.definitions ?? [];
  return (
    !statementOf(name).type.startsWith("import_") &&
    definitions.every((it) => it.kind === "import" && it.name !== name)
  );
}
