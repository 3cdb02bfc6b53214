// Follows a name to its value through the whole project. What comes back may be in any file, so it is for reading.
import { bindingOf, loadedBy, submodule, topBinding, type Definition } from "../syntax/bindings";
import { classMember, declaredMember, isClass, resolve } from "../syntax/constants";
import { asCall, asMember, entriesOf, isName, literalText, unwrap } from "../syntax/expressions";
import { isFunction, parametersOf, returnedBy, returnTypeOf } from "../syntax/functions";
import { perNode, perQuestion, type Node, type SourceFile } from "../syntax/tree";

const MAX_STEPS = 12;

/** Like `resolve`, and through imports, spreads, base classes and declared types too. A module is its root node. */
export function follow(expression: Node, steps = MAX_STEPS): Node {
  const known = followedBySteps(expression);
  if (known[steps]) return known[steps];
  const node = resolve(expression);
  const next = steps > 0 ? stepFrom(node, steps - 1) : undefined;
  return (known[steps] = next && next !== node ? follow(next, steps - 1) : node);
}

/** Each link of `a.b().c().d()` asks about the one before it in several ways. */
const followedBySteps = perQuestion(
  (node: Node) => node.file,
  (): Node[] => [],
);

export function followFunction(expression: Node): Node | undefined {
  const node = follow(expression);
  return isFunction(node) ? node : undefined;
}

export const followText = (expression: Node): string | undefined => literalText(follow(expression));

function stepFrom(node: Node, steps: number): Node | undefined {
  const { file } = node;
  const loaded = loadedBy(node);
  if (loaded !== undefined) return moduleValue(file.project.imported(file, loaded));
  const member = asMember(node) ?? qualifiedType(node);
  if (member?.name) return memberOf(member.object, member.name, steps) ?? pythonModuleNamed(node);
  if (!isName(node) && !node.is("type_identifier")) return undefined;

  const definitions = bindingOf(node)?.definitions.filter(({ kind }) => kind !== "empty");
  if (!definitions) return starredExport(file, node.text, steps);
  const imported = definitions.find((it) => it.kind === "import");
  if (imported) return importedValue(imported, steps);
  const [only, another] = definitions;
  if (only?.kind !== "value" || another) return undefined;
  return only.fields.reduce<Node | undefined>(
    (owner, key) => owner && memberOf(owner, key, steps),
    only.value,
  );
}

function qualifiedType(node: Node): { object: Node; name: string } | undefined {
  const [object, name] = node.is("nested_type_identifier") ? node.children : [];
  return object && name && { object, name: name.text };
}

/** `a.b` after `import a.b`, where `a` may be a folder with no `__init__.py`. */
function pythonModuleNamed(node: Node): Node | undefined {
  const { file, text } = node;
  return node.is("attribute") && /^[\w.]+$/.test(text) && topBinding(file, text.split(".")[0] ?? "")
    ? file.project.imported(file, text)?.root
    : undefined;
}

function importedValue(
  { name, module, imported }: Extract<Definition, { kind: "import" }>,
  steps: number,
): Node | undefined {
  const { file } = name;
  const isFirstPart = name.parent?.is("dotted_name") && imported === "*";
  const source = file.project.imported(file, isFirstPart ? name.text : module);
  if (imported === "*") return moduleValue(source);
  const value = source && exportOf(source, imported, steps);
  return (
    value ??
    (file.dialect.hasSubmodules ? file.project.imported(file, submodule(module, imported))?.root : undefined)
  );
}

const moduleValue = (file: SourceFile | undefined): Node | undefined =>
  file && (assignedExport(file, "module.exports") ?? file.root);

const exportAssignments = perNode(({ file }) => {
  const assignments = file.text.includes("exports") ? file.nodesOfType("assignment_expression") : [];
  return new Map(assignments.map((node) => [node.child("left")?.text, node.child("right")]));
});

function assignedExport(file: SourceFile, ...targets: string[]): Node | undefined {
  return firstOf(targets, (target) => exportAssignments(file.root).get(target));
}

const isDefaultExport = ({ file, start }: Node): boolean =>
  /^export\s+default\b/.test(file.text.slice(start, start + 20));

/** The export statements that declare nothing under its own name, by the names that they give. "*" passes all on. */
const exportLists = perNode(({ file }) => {
  const lists = new Map<string, Node[]>();
  for (const statement of file.nodesOfType("export_statement")) {
    const [list] = statement.children;
    const items = list?.is("export_clause", "namespace_export") ? list.children : [];
    const names = items.map((it) => (it.child("alias") ?? it).text);
    if (isDefaultExport(statement)) names.push("default");
    if (list?.field === "source") names.push("*");
    for (const name of names) lists.set(name, [...(lists.get(name) ?? []), statement]);
  }
  return lists;
});

/** What a module gives under a name: the name as it is declared there, or an expression. */
export function exportOf(file: SourceFile, name: string, steps = MAX_STEPS): Node | undefined {
  if (steps === 0) return undefined;
  const declared = (local: string): Node | undefined => topBinding(file, local)?.definitions[0]?.name;
  if (file.dialect.declaresByAssigning) return declared(name) ?? starredExport(file, name, steps - 1);

  const lists = exportLists(file.root);
  const sourceOf = (statement: Node): SourceFile | undefined => {
    const module = statement.child("source");
    return module && file.project.imported(file, literalText(module) ?? "");
  };
  for (const statement of lists.get(name) ?? []) {
    if (isDefaultExport(statement)) return statement.children.at(-1);
    const [list] = statement.children;
    if (list?.is("namespace_export") && list.children[0]?.text === name) return sourceOf(statement)?.root;
    const specifiers = list?.is("export_clause") ? list.children : [];
    const local = specifiers.find((it) => (it.child("alias") ?? it).text === name)?.child("name")?.text;
    if (local === undefined) continue;
    const source = sourceOf(statement);
    return statement.child("source") ? source && exportOf(source, local, steps - 1) : declared(local);
  }
  const whole = assignedExport(file, "module.exports");
  const own =
    assignedExport(file, `exports.${name}`, `module.exports.${name}`) ??
    (whole && (name === "default" ? whole : memberOf(whole, name, steps - 1)));
  if (own) return own;
  if (declared(name)?.closest((node) => node.is("export_statement"))) return declared(name);
  return firstOf(lists.get("*") ?? [], (statement) => {
    const source = sourceOf(statement);
    return source && exportOf(source, name, steps - 1);
  });
}

function starredExport(file: SourceFile, name: string, steps: number): Node | undefined {
  return firstOf(file.nodesOfType("wildcard_import"), ({ parent }) => {
    const source = file.project.imported(file, parent?.child("module_name")?.text ?? "");
    return source && exportOf(source, name, steps);
  });
}

/** Stops at the first answer, since each try may parse a file. */
function firstOf<T>(items: readonly T[], find: (item: T) => Node | undefined): Node | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

/** A member of a module, an object, a class, or an instance of a class. */
export function memberOf(object: Node, name: string, steps = MAX_STEPS): Node | undefined {
  if (steps === 0) return undefined;
  const owner = follow(object, steps - 1);
  if (owner.is("root")) return exportOf(owner.file, name, steps - 1);
  if (name === "value" && owner.is("string")) return owner;
  if (owner.is("object", "dictionary")) {
    return firstOf((entriesOf(owner) ?? []).toReversed(), ({ key, computedKey, value }) => {
      if (key === undefined && !computedKey) return memberOf(value, name, steps - 1);
      return (key ?? (computedKey && literalText(follow(computedKey, steps - 1)))) === name
        ? value
        : undefined;
    });
  }
  const type = owner.is("enum_declaration") || isClass(owner) ? owner : classOf(owner, steps - 1);
  if (type) return firstOf(lineageOf(type, steps - 1), (it) => classMember(it, name));
  const made = madeBy(owner, steps - 1);
  return made && memberOf(made, name, steps - 1);
}

/** What a call of one of the project's own functions returns, if it has one way to. */
function madeBy(node: Node, steps: number): Node | undefined {
  const call = asCall(node);
  const fn = call && follow(call.callee, steps);
  return fn && isFunction(fn) ? returnedBy(fn).at(-1) : undefined;
}

/** The project's own class that a value is an instance of: by how it was made, or by its declared type. */
export function classOf(expression: Node, steps = MAX_STEPS): Node | undefined {
  if (steps === 0) return undefined;
  const node = follow(expression, steps - 1);
  if (/^(this|self|cls)$/.test(node.text)) return node.closest(isClass);
  if (/^super(\(\))?$/.test(node.text)) {
    const own = node.closest(isClass);
    return own && lineageOf(own, steps - 1)[1];
  }
  const call = asCall(node);
  const callee = call && follow(call.callee, steps - 1);
  if (callee && isClass(callee)) return callee;
  const written =
    callee && isFunction(callee) ? returnTypeOf(callee) : declaredTypeOf(unwrap(expression), steps - 1);
  const named = written && classIn(written, steps - 1);
  const made = named ? undefined : madeBy(node, steps - 1);
  return named ?? (made && classOf(made, steps - 1));
}

/** The first class that a type names, so `Promise<Client>` and `Client | None` are a Client. */
function classIn(type: Node, steps: number): Node | undefined {
  const names = type.descendants((node) =>
    node.is("nested_type_identifier", "attribute", "object_type", "function_type"),
  );
  const isQuoted = (node: Node): boolean => node.is("string_content");
  return firstOf(names, (node) => {
    const name = isQuoted(node) ? topBinding(node.file, node.text)?.definitions[0]?.name : node;
    const value =
      name?.is("identifier", "type_identifier", "nested_type_identifier", "attribute") && follow(name, steps);
    return value && isClass(value) ? value : undefined;
  });
}

/** Of a variable, a parameter or a field, also one that a constructor's parameter declares. */
function declaredTypeOf(node: Node, steps: number): Node | undefined {
  const member = asMember(node);
  if (!member) {
    return firstOf(bindingOf(node)?.definitions ?? [], (definition) =>
      definition.kind === "parameter"
        ? (definition.fields.length === 0 && parametersOf(definition.fn)[definition.position]?.type) ||
          undefined
        : definition.name.parent?.child("type"),
    );
  }
  const owner = classOf(member.object, steps);
  return firstOf(owner ? lineageOf(owner, steps) : [], (type) => {
    const parameters = declaredMember(type, "constructor")?.child("parameters")?.children ?? [];
    const field =
      declaredMember(type, member.name ?? "") ??
      parameters.find((it) => it.child("pattern")?.text === member.name);
    const value = classMember(type, member.name ?? "");
    return field?.child("type") ?? (value && isName(value) ? declaredTypeOf(value, steps - 1) : undefined);
  });
}

export function basesOf(owner: Node): Node[] {
  const heritage = owner.children.find((node) => node.is("class_heritage"))?.children[0];
  const bases = (owner.child("superclasses") ?? heritage)?.children ?? [];
  return bases
    .filter((node) => !node.is("type_arguments", "keyword_argument"))
    .map((node) => (node.is("subscript") ? (node.child("value") ?? node) : node));
}

/** A class, and then those of the project that it inherits from. */
export function lineageOf(owner: Node, steps = MAX_STEPS): Node[] {
  const bases = steps > 0 ? basesOf(owner).map((base) => follow(base, steps - 1)) : [];
  return [owner, ...bases.filter(isClass).flatMap((base) => lineageOf(base, steps - 1))];
}
