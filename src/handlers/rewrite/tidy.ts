// What removing a cut leaves behind would fail the user's compiler or linter.
import { bindingOf, type Binding } from "../syntax/bindings";
import { removeStatement, replace, type Edit } from "../syntax/edits";
import { asCall } from "../syntax/expressions";
import { enclosingFunction, isFunction, nameNodeOf, statementOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";

function declaredNames(file: SourceFile): Array<{ name: Node; binding: Binding; key: string }> {
  const counts = new Map<string, number>();
  return file.nodesOfType("identifier").flatMap((name) => {
    const binding = bindingOf(name);
    if (binding?.definitions[0]?.name !== name) return [];
    const fn = enclosingFunction(name.parent ?? name);
    const place = `${(fn && nameNodeOf(fn)?.text) ?? ""}.${name.text}`;
    counts.set(place, (counts.get(place) ?? 0) + 1);
    return [{ name, binding, key: `${place}.${counts.get(place) ?? 0}` }];
  });
}

/** The next edit that tidies `file`, given how it was `before` the cut was removed. */
export function tidy(before: SourceFile, file: SourceFile): Edit | undefined {
  const earlier = new Map(declaredNames(before).map(({ key, binding }) => [key, binding]));
  for (const { name, binding, key } of declaredNames(file)) {
    const was = earlier.get(key);
    if (!was || binding.definitions.length > 1) continue;
    const statement = statementOf(name);
    const edit =
      binding.references.length === 0 && was.references.length > 0
        ? removeUnused(name, binding, statement)
        : was.definitions.length > 1 && makeConstant(name, statement);
    if (edit) return edit;
  }
  return undefined;
}

function removeUnused(name: Node, binding: Binding, statement: Node): Edit | undefined {
  // Another module may import any top-level Python name.
  if (
    statement.is("export_statement") ||
    (name.file.dialect.declaresByAssigning && !isFunction(binding.scope))
  )
    return undefined;
  const [definition] = binding.definitions;
  if (definition?.kind === "import") return removeImport(name, statement);
  if (definition?.kind === "declaration") return removeWithComment(statement);
  if (definition?.kind !== "value" || definition.fields.length > 0) return undefined;
  const isOnlyName = statement.children.filter(({ field }) => field !== "kind").length === 1;
  const isPure =
    isFunction(definition.value) ||
    definition.value
      .descendants()
      .every((node) => /^(len|Number|parseInt)$/.test(asCall(node)?.name ?? "len"));
  return isOnlyName && isPure && statement.parent?.children.length !== 1
    ? removeWithComment(statement)
    : undefined;
}

/** A comment that describes only the removed name goes with it. */
function removeWithComment(statement: Node): Edit {
  const edit = removeStatement(statement);
  const above = /(?<=^|\n)[ \t]*\/\*\*(?:(?!\*\/)[^])*\*\/\r?\n$/.exec(
    statement.file.text.slice(Math.max(0, edit.start - 1000), edit.start),
  );
  return { ...edit, start: edit.start - (above?.[0].length ?? 0) };
}

function removeImport(name: Node, statement: Node): Edit | undefined {
  const specifier = name.parent;
  if (!specifier?.is("import_specifier")) return undefined;
  const siblings = specifier.parent?.children ?? [];
  const position = siblings.indexOf(specifier);
  const [previous, next] = [siblings[position - 1], siblings[position + 1]];
  if (next) return replace({ start: specifier.start, end: next.start }, "");
  if (previous) return replace({ start: previous.end, end: specifier.end }, "");
  return specifier.parent?.parent?.children.length === 1
    ? removeStatement(statement)
    : replace(specifier, "");
}

function makeConstant(name: Node, statement: Node): Edit | undefined {
  const keyword = statement.child("kind");
  const isUpdated = bindingOf(name)?.references.some(({ parent }) => parent?.is("update_expression"));
  const isSimple =
    statement.children.length === 2 && name.parent?.is("variable_declarator") && name.parent.child("value");
  return keyword?.text === "let" && isSimple && !isUpdated ? replace(keyword, "const") : undefined;
}
