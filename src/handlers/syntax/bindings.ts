// Which names are the same variable, and what is put into each.
import { asCall, literalText, unwrap } from "./expressions";
import { isFunction, parametersOf } from "./functions";
import { perNode, type Node, type SourceFile } from "./tree";

export type Definition = { name: Node } & (
  | /** `fields` is the way from the value to the name through a destructuring; "#" stands for a position. */
    { kind: "value" | "element"; value: Node; fields: string[] }
  | { kind: "parameter"; fn: Node; position: number; fields: string[] }
  /** `x += value`. */
  | { kind: "addition"; value: Node }
  /** A function, class, enum, interface or type. */
  | { kind: "declaration"; value: Node }
  /** `imported` is "*" for the module itself and "default" for its default export. */
  | { kind: "import"; module: string; imported: string }
  /** Declared with no value, or caught. */
  | { kind: "empty" }
);

export interface Binding {
  scope: Node;
  definitions: Definition[];
  /** Where it is read. */
  references: Node[];
}

/** Undefined for a global or a built-in. */
export function bindingOf(name: Node): Binding | undefined {
  return namesOf(name.file).bindings.get(name);
}

/** Whether the file declares this name anywhere. */
export function declares(file: SourceFile, name: string): boolean {
  return namesOf(file).scopes.has(name);
}

export function importsOf(file: SourceFile): ReadonlyArray<Extract<Definition, { kind: "import" }>> {
  return namesOf(file).imports;
}

/** Every module that the file names, also where it binds no name. For Python's `from a import b`, `a.b` may be one. */
export function importedModules(file: SourceFile): string[] {
  const bound = importsOf(file).flatMap(({ module, imported }) =>
    file.dialect.hasSubmodules && imported !== "*" ? [module, submodule(module, imported)] : [module],
  );
  const statements = file.nodesOfType("import_statement", "export_statement", "import_from_statement");
  const loads = file.nodesOfType("call_expression").flatMap((node) => loadedBy(node) ?? []);
  const named = statements.flatMap((node) => node.child("source") ?? node.child("module_name") ?? []);
  return [...new Set([...bound, ...loads, ...named.map((node) => literalText(node) ?? node.text)])];
}

export const submodule = (module: string, name: string): string =>
  module.endsWith(".") ? module + name : `${module}.${name}`;

/** The module in `require("m")` or `import("m")`. */
export function loadedBy(expression: Node): string | undefined {
  const call = asCall(unwrap(expression));
  const module = call?.callee.is("import") || call?.callee.text === "require" ? call.args[0] : undefined;
  return module && (literalText(module) ?? "");
}

/** What the top of the file declares under this name. */
export function topBinding(file: SourceFile, name: string): Binding | undefined {
  return namesOf(file).scopes.get(name)?.get(file.root);
}

const namesUnder = perNode(({ file }) => new Names(file));
const namesOf = (file: SourceFile): Names => namesUnder(file.root);

const DECLARATIONS = [
  "function_declaration",
  "generator_function_declaration",
  "class_declaration",
  "abstract_class_declaration",
  "enum_declaration",
  "interface_declaration",
  "type_alias_declaration",
  "function_definition",
  "class_definition",
];

class Names {
  readonly bindings = new Map<Node, Binding>();
  readonly imports: Array<Extract<Definition, { kind: "import" }>> = [];
  /** By name, then by scope. */
  readonly scopes = new Map<string, Map<Node, Binding>>();

  constructor(private readonly file: SourceFile) {
    const later = this.declareAll();
    for (const definition of later) {
      const binding = this.lookUp(definition.name);
      if (binding) this.record(binding, definition);
    }
    for (const name of file.nodesOfType("identifier", "shorthand_property_identifier", "type_identifier")) {
      const isLabel =
        name.field === "attribute" || (name.field === "name" && name.parent?.is("keyword_argument"));
      const binding =
        isLabel || this.bindings.has(name) || name.closest(isImport) ? undefined : this.lookUp(name);
      if (!binding) continue;
      binding.references.push(name);
      this.bindings.set(name, binding);
    }
  }

  /** Returns the assignments to variables that are declared elsewhere. */
  private declareAll(): Definition[] {
    const { file } = this;
    const later: Definition[] = [];
    for (const node of file.nodesOfType(...DECLARATIONS)) {
      const name = node.child("name");
      if (name) this.declare({ kind: "declaration", name, value: node }, this.scopeOf(node));
    }
    for (const fn of file.nodesOfType(
      "formal_parameters",
      "parameters",
      "lambda_parameters",
      "arrow_function",
    )) {
      const owner = fn.is("arrow_function") ? (fn.child("parameter") ? fn : null) : fn.parent;
      if (!owner) continue;
      parametersOf(owner).forEach(({ pattern }, position) => {
        for (const target of targetsOf(pattern))
          this.declare({ kind: "parameter", fn: owner, position, ...target }, owner);
      });
    }
    for (const node of file.nodesOfType("import_statement", "import_from_statement")) {
      for (const definition of importDefinitions(node)) this.declare(definition, this.scopeOf(node));
    }
    for (const node of file.nodesOfType(...ASSIGNMENTS)) {
      const declaresHere =
        file.dialect.declaresByAssigning ||
        node.is("variable_declarator", "catch_clause") ||
        node.child("kind");
      for (const definition of assignedBy(node)) {
        if (!declaresHere || this.isOuterName(definition.name)) later.push(definition);
        else if (node.parent?.is("variable_declaration"))
          this.declare(definition, node.closest(isFunction) ?? file.root);
        else this.declare(definition, this.scopeOf(definition.name));
      }
    }
    return later;
  }

  private isOuterName(name: Node): boolean {
    return this.file
      .nodesOfType("global_statement", "nonlocal_statement")
      .some(
        (node) =>
          this.scopeOf(node) === this.scopeOf(name) && node.children.some(({ text }) => text === name.text),
      );
  }

  private declare(definition: Definition, scope: Node): void {
    const byScope = this.scopes.get(definition.name.text) ?? new Map<Node, Binding>();
    const binding = byScope.get(scope) ?? { scope, definitions: [], references: [] };
    this.scopes.set(definition.name.text, byScope.set(scope, binding));
    this.record(binding, definition);
  }

  private record(binding: Binding, definition: Definition): void {
    binding.definitions.push(definition);
    if (definition.kind === "import") this.imports.push(definition);
    this.bindings.set(definition.name, binding);
  }

  private scopeOf(node: Node): Node {
    const isScope = (candidate: Node): boolean =>
      isFunction(candidate) || this.file.dialect.isScope(candidate.type);
    return node.closest(isScope) ?? this.file.root;
  }

  private lookUp(name: Node): Binding | undefined {
    const byScope = this.scopes.get(name.text);
    let inFunction = false;
    for (let scope = name.parent; byScope && scope; scope = scope.parent) {
      // A Python method does not see the names of its class.
      const binding = inFunction && scope.is("class_definition") ? undefined : byScope.get(scope);
      if (binding) return binding;
      inFunction ||= scope.is("function_definition");
    }
    return undefined;
  }
}

const isImport = (node: Node): boolean => node.is("import_statement", "import_from_statement");

const ASSIGNMENTS = [
  "variable_declarator",
  "assignment_expression",
  "assignment",
  "named_expression",
  "augmented_assignment_expression",
  "augmented_assignment",
  "for_in_statement",
  "for_statement",
  "for_in_clause",
  "as_pattern",
  "catch_clause",
];

function assignedBy(node: Node): Definition[] {
  const left = node.child("left") ?? node.child("name") ?? node.child("alias") ?? node.child("parameter");
  const value = node.is("as_pattern") ? node.children[0] : (node.child("right") ?? node.child("value"));
  const module = value && loadedBy(value);
  return (left ? targetsOf(left) : []).map(({ name, fields }): Definition => {
    if (!value || node.parent?.is("except_clause")) return { kind: "empty", name };
    if (module !== undefined) return { kind: "import", name, module, imported: fields[0] ?? "*" };
    if (node.type.startsWith("augmented")) return { kind: "addition", name, value };
    return { kind: node.type.startsWith("for") ? "element" : "value", name, value, fields };
  });
}

/** The names that a pattern binds. */
function targetsOf(pattern: Node, fields: string[] = []): Array<{ name: Node; fields: string[] }> {
  const inside = (node: Node | undefined, ...more: string[]): ReturnType<typeof targetsOf> =>
    node ? targetsOf(node, [...fields, ...more]) : [];
  switch (pattern.type) {
    case "identifier":
      return [{ name: pattern, fields }];
    case "shorthand_property_identifier_pattern":
      return [{ name: pattern, fields: [...fields, pattern.text] }];
    case "pair_pattern":
      return inside(pattern.child("value"), pattern.child("key")?.text ?? "");
    case "assignment_pattern":
    case "object_assignment_pattern":
      return inside(pattern.child("left"));
    case "array_pattern":
    case "pattern_list":
    case "tuple_pattern":
    case "list_pattern":
      return pattern.children.flatMap((child, position) => inside(child, `#${position}`));
    case "object_pattern":
    case "rest_pattern":
    case "list_splat_pattern":
    case "as_pattern_target":
      return pattern.children.flatMap((child) => inside(child));
    default:
      return [];
  }
}

function importDefinitions(statement: Node): Definition[] {
  const source = statement.child("source") ?? statement.child("module_name");
  const module = source && (literalText(source) ?? source.text);
  if (statement.file.dialect.hasSubmodules) {
    return statement.children
      .filter(({ field }) => field === "name")
      .flatMap((item): Definition[] => {
        const path = item.child("name") ?? item;
        const name = item.child("alias") ?? path.children[0];
        return name
          ? [{ kind: "import", name, module: module ?? path.text, imported: module ? path.text : "*" }]
          : [];
      });
  }
  return statement.descendants().flatMap((name): Definition[] => {
    const holder = name.parent;
    if (!holder || !name.is("identifier") || (name.field === "name" && holder.child("alias"))) return [];
    const imported = holder.is("import_clause") ? "default" : (holder.child("name")?.text ?? "*");
    return [
      {
        kind: "import",
        name,
        module: module ?? literalText(holder.child("source") ?? holder) ?? "",
        imported,
      },
    ];
  });
}
