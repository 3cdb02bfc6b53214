// Tools that the model knows by their key in an object of tools, which may be in another file.
import { basename, extname } from "node:path";
import { follow } from "../../project/follow";
import { isTestFrom } from "../../project/layout";
import { isExported, readsOf } from "../../routes/uses";
import { importsOf } from "../../syntax/bindings";
import { asCall, asMember, outermost } from "../../syntax/expressions";
import { enclosingFunction, isFunction, nameNodeOf, returnedBy } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { nameIn, type ToolName } from "./names";
import { isModuleExports } from "./readers";
import { usesOf, variableOf } from "./tool-uses";

/** Good for one question about a file, since it remembers what other files said. */
export class KeyedNames {
  private imports: Map<string, Node[]> | undefined;

  constructor(private readonly file: SourceFile) {}

  keyOf(node: Node): ToolName | undefined {
    const factory = factoryOf(node);
    const own = factory ?? variableOf(node);
    const uses = [...usesOf(node).uses, ...(factory ? usesOfName(factory) : [])];
    const [key] = uses.flatMap((use) => keyAt(use) ?? []);
    if (key) return key.varies ? key : { ...key, anchor: own ?? key.anchor };

    const exported = isDefaultExport(node) ? "default" : own && isExported(own) && own.text;
    const keys = (exported ? this.importsOf(exported) : [])
      .filter((name) => follow(readsOf(name)[0] ?? name).file.path === this.file.path)
      .flatMap(usesOfName)
      .filter(isAmongTools)
      .flatMap((use) => keyAt(use) ?? [])
      .filter(({ isUnknown }) => !isUnknown);
    const chosen = keys.find(({ text }) => text === own?.text) ?? keys[0];
    const isUnknown = keys.some(({ text }) => text !== chosen?.text);
    return chosen && { text: chosen.text, anchor: own ?? node.children[0] ?? node, isUnknown };
  }

  /** The name of its variable, of the function that makes it, or of its file. */
  guessFor(node: Node): ToolName | undefined {
    const factory = factoryOf(node);
    const own = factory ?? variableOf(node);
    // No tool is known to the model as `createReadTool`.
    const isUnknown = /^(create|make|build|get).*Tool$/.test(factory?.text ?? "");
    if (own) return { text: own.text, anchor: own, isUnknown };
    const { path } = this.file;
    return isDefaultExport(node)
      ? { text: basename(path, extname(path)), anchor: node.children[0] ?? node }
      : undefined;
  }

  /** The names under which other files import one export, directly or through an index. */
  private importsOf(exported: string): Node[] {
    if (!this.imports) {
      const { project } = this.file;
      const direct = project.importersOf(this.file);
      const indexes = direct.filter(({ text }) => /^export\s+(\*|\{[^}]*\})\s*from\b/m.test(text));
      const importers = new Set([...direct, ...indexes.flatMap((index) => project.importersOf(index))]);
      this.imports = new Map();
      for (const { imported, name } of [...importers]
        .filter(({ path }) => !isTestFrom(this.file.path, path))
        .flatMap(importsOf))
        this.imports.set(imported, [...(this.imports.get(imported) ?? []), name]);
    }
    return this.imports.get(exported) ?? [];
  }
}

const isDefaultExport = (node: Node): boolean => outermost(node).parent?.is("export_statement") ?? false;

function factoryOf(node: Node): Node | undefined {
  const fn = enclosingFunction(node);
  const { uses } = usesOf(node);
  return fn && returnedBy(fn).some((result) => uses.includes(result)) ? nameNodeOf(fn) : undefined;
}

/** Where a tool's name is read, or the result of calling its factory. */
function usesOfName(name: Node): Node[] {
  return readsOf(name).flatMap((read) => {
    const isCalled = read.parent && asCall(read.parent)?.callee === read;
    return usesOf(isCalled ? read.parent : read).uses;
  });
}

/** Another file may keep a tool under a key for any reason. */
function isAmongTools(use: Node): boolean {
  const holder = use.closest(
    (node) =>
      (node.is("pair") && node !== use.parent) ||
      node.is("variable_declarator", "assignment_expression", "export_statement") ||
      isFunction(node),
  );
  if (!holder) return false;
  const label = isFunction(holder) ? nameNodeOf(holder) : holder.children[0];
  return /tools|toolset|toolkit/i.test(
    holder.is("export_statement") ? use.file.path : `${label?.text} ${holder.child("type")?.text}`,
  );
}

function keyAt(use: Node): ToolName | undefined {
  const holder = use.parent;
  if (holder?.is("assignment_expression", "public_field_definition")) {
    const target = holder.child("left") ?? holder.child("name") ?? holder;
    const index = target.child("index");
    return index ? nameIn(index) : { text: asMember(target)?.name ?? target.text, anchor: target };
  }
  // An entry for `Object.fromEntries` or a Map.
  const [first, second, third] = holder?.is("array") ? holder.children : [];
  if (second === use && !third && first && !asCall(first)) {
    const name = nameIn(first);
    if (name?.varies) return name;
  }
  const object = holder?.is("pair") ? holder.parent : holder;
  if (!object?.is("object") || isModuleExports(object)) return undefined;
  const key = holder?.child("key") ?? use;
  if (key.is("computed_property_name", "string")) return nameIn(key.is("string") ? key : key.children[0]);
  return { text: key.text, anchor: key };
}
