// Tools that are classes: of a framework's base class, or of the project's own.
import { type Body, PAGE_PARAMETER, READER_TOOL, type Writer } from "../../handler";
import { nameFrom } from "../../routes/library-import";
import { declares } from "../../syntax/bindings";
import { styleOf } from "../../syntax/edits";
import type { ListedReader } from "../declared/readers";
import { basesOf, follow, lineageOf } from "../../project/follow";
import { readsOf } from "../../routes/uses";
import { classMember } from "../../syntax/constants";
import { asCall, asMember } from "../../syntax/expressions";
import { isFunction, returnedBy } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { ownBody } from "../body";
import { nameIn, refuse } from "../declared/declaration";
import type { ToolName } from "../declared/names";
import { fieldOf } from "../declared/subclasses";
import { declare, type Found } from "./declare";
import { ancestorsOf, type Library, originsOf, ownNameOf } from "./library";

export const TWO_VERSIONS = "it has separate code for sync and async calls";
const READER_CLASS = "ReadPageTool";

/** `unknown` takes a class whose ancestors are of none of the libraries. */
export function classTools(file: SourceFile, libraries: Library[], unknown: Library): Found[] {
  return file.nodesOfType("class_definition").flatMap((node) => {
    // Most classes are ruled out before their bases are looked for in other files.
    const isNamedSo = /tool/i.test([node.child("name"), ...basesOf(node)].map((it) => it?.text).join());
    if (basesOf(node).length === 0 || !(isNamedSo || (fieldOf(node, "name") && fieldOf(node, "description"))))
      return [];
    const ancestors = ancestorsOf(node);
    const extending = ({ classes }: Library): Node[] =>
      ancestors.filter((it) => classes?.bases.test(ownNameOf(it)));
    const library =
      libraries.find((it) =>
        extending(it)
          .flatMap(originsOf)
          .some((module) => it.modules.test(module)),
      ) ?? unknown;
    return extending(library).length > 0 ? toolOf(node, library) : [];
  });
}

function toolOf(node: Node, library: Library): Found[] {
  const lineage = lineageOf(node);
  const inherited = (find: (owner: Node) => Node | undefined): Node | undefined =>
    lineage.map(find).find(Boolean);
  const methods = (library.classes?.methods ?? []).flatMap(
    (name) => inherited((it) => classMember(it, name)) ?? [],
  );
  const working = methods.filter((method) => isFunction(method) && returnedBy(method).length > 0);
  const own = working.filter(
    (method) =>
      !calledBy(method).some(
        (it) => it !== method.child("name")?.text && library.classes?.methods.includes(it),
      ),
  );
  const entry =
    own.find((it) => node.contains(it)) ?? own[0] ?? working[0] ?? methods.find((it) => node.contains(it));
  const name = nameOf(node, lineage);
  if (
    !name ||
    !entry ||
    !isFunction(entry) ||
    (working.length === 0 &&
      /\babstractmethod\b|NotImplementedError/.test(
        entry.parent?.is("decorated_definition") ? entry.parent.text : entry.text,
      ))
  )
    return [];

  const field = (...keys: string[]): Node | undefined =>
    keys.map((key) => inherited((it) => fieldOf(it, key))).find(Boolean);
  const isExtended = readsOf(node.child("name") ?? node).some(
    ({ parent }) => parent?.field === "superclasses",
  );
  const obstacle = isExtended ? "other classes extend it" : own.length > 1 ? TWO_VERSIONS : undefined;
  const { declaration } = declare(library, { node, field }, { name, body: bodyOf(node, entry), obstacle });
  const isBare = ancestorsOf(node).every(
    (it) => lineage.includes(follow(it)) || /^(Base)?Tool$|^(ABC|Generic)$/.test(ownNameOf(it)),
  );
  const hasSchema = library.schemaOption !== undefined && field(library.schemaOption) !== undefined;
  return [
    {
      library,
      declaration: {
        ...declaration,
        accept(fn, writer) {
          // Without a schema, the arguments are read from the first of the methods.
          if (working.length > 1 || (!hasSchema && fn !== methods[0])) refuse(TWO_VERSIONS);
          if (!hasSchema && !isBare) refuse("its schema is that of its base class");
          return declaration.accept(fn, writer);
        },
      },
    },
  ];
}

/** The names of the object's own methods that a method uses. */
function calledBy(method: Node): string[] {
  return method.descendants().flatMap((node) => {
    const member = node.is("attribute") ? asMember(node) : undefined;
    return member?.object.text === "self" ? (member.name ?? []) : [];
  });
}

/** A base class often runs every tool, and leaves one method for each to fill in. */
function bodyOf(owner: Node, entry: Node): Body {
  if (owner.contains(entry)) return ownBody(entry);
  const obstacle = "its base class runs it, as it does other tools";
  const filled = calledBy(entry)
    .flatMap((name) => classMember(owner, name) ?? [])
    .filter(isFunction)
    .sort((a, b) => b.text.length - a.text.length);
  if (filled[0]) return ownBody(filled[0], obstacle);
  return { kind: "shared", reference: entry.child("name") ?? entry, forward: () => refuse(obstacle) };
}

function nameOf(owner: Node, lineage: Node[]): ToolName | undefined {
  const written = ["name", "tool_name", "get_name"].map((key) => fieldOf(owner, key)).find(Boolean);
  const passed = classMember(owner, "__init__")
    ?.descendants()
    .map(asCall)
    .find((call) => call?.name === "__init__")?.args[0];
  const value = written ? (isFunction(written) ? returnedBy(written)[0] : written) : passed;
  const name = nameIn(value);
  if (name)
    return name.text === "" || (name.isUnknown && (value !== written || value?.is("none")))
      ? undefined
      : name;

  // A base class may spell `ReadFileTool` as read_file.
  const anchor = owner.child("name");
  const derives = lineage
    .slice(1)
    .flatMap((it) => it.child("body")?.children ?? [])
    .some(
      ({ text }) =>
        /\bdef \w*name\w*\(/.test(text) &&
        text.includes(".__name__") &&
        /["']Tool["']/.test(text) &&
        text.includes(".lower()"),
    );
  const text = anchor?.text
    .replace(/Tool$/, "")
    .replace(/(?<!^)[A-Z]/g, "_$&")
    .toLowerCase();
  return derives && !value && anchor && text ? { text, anchor } : undefined;
}

/** The `read_page` tool as a class, where the framework's decorator takes no description. */
export function readerClass(
  file: SourceFile,
  writer: Writer,
  { modules, module, base, method }: { modules: RegExp; module: string; base: string; method: string },
  fields: string[] = [],
): ListedReader {
  if (declares(file, READER_CLASS)) refuse(`the name ${READER_CLASS} is taken`);
  const { name, edits } = nameFrom(file, modules, module, base);
  const { indent, quote } = styleOf(file);
  const lines = [
    `name: str = ${quote(READER_TOOL)}`,
    `description: str = ${writer.helper("READ_PAGE")}`,
    ...fields,
    "",
    `def ${method}(self, ${PAGE_PARAMETER}: str) -> str:`,
    `${indent}return ${writer.helper("readPage")}(${PAGE_PARAMETER})`,
  ];
  const code = [`class ${READER_CLASS}(${name}):`, ...lines.map((line) => line && indent + line)].join("\n");
  return { code, item: `${READER_CLASS}()`, edits };
}
