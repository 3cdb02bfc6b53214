// What a Python framework says about its tools, and how a name is traced to the framework that it comes from.
import type { Writer } from "../../handler";
import { basesOf, follow, lineageOf } from "../../project/follow";
import { importOf, isClass } from "../../syntax/constants";
import type { Edit } from "../../syntax/edits";
import { asMember, type Call } from "../../syntax/expressions";
import { perNode, type Node, type SourceFile } from "../../syntax/tree";
import { type Declaration, isFrom } from "../declared/declaration";
import type { Site } from "../declared/python";
import type { ListedReader } from "../declared/readers";

export interface Tool {
  /** The call, class or function that makes it. */
  node: Node;
  /** An option of its maker, or a field of its class. */
  field: (...keys: string[]) => Node | undefined;
  /** Undefined for a class. */
  site?: Site & { fn: Node | undefined };
}

export interface Library {
  id: string;
  modules: RegExp;
  /** What makes a tool of a function, as a decorator or a call: "tool", or "Tool.from_function". */
  makers?: string[];
  /** Whether this is a method of its server or agent that registers a function. */
  registers?(method: string, receiver: Node): boolean;
  /** Whether a plain function in the `tools` of one of its calls becomes a tool. */
  takesFunctions?: boolean;
  /** The classes that a tool extends, and the methods that may hold its code, the usual one first. */
  classes?: { bases: RegExp; methods: string[] };
  /** The name of a tool that this call makes from code of the library's own, such as an agent. */
  readyMade?(call: Call): Node | undefined;
  /** Tools in a form that only this framework has. */
  others?(file: SourceFile): Declaration[];

  /** The option that names a tool, if it is not `name`. */
  nameOption?: string;
  /** The option or field whose schema the framework takes instead of the signature. */
  schemaOption?: string;
  /** Nothing in the registering file bears on a fix, so a function that it imports may be paged where it is. */
  editsImported?: boolean;
  obstacle?(tool: Tool, fn: Node | undefined): string | undefined;
  /** Adds `page_ref`, where a parameter and a field in the schema are not all that it takes. */
  accept?(tool: Tool, fn: Node, writer: Writer): Edit[];
  /** The `read_page` tool, for the lists that hold this one. */
  reader?(file: SourceFile, writer: Writer): ListedReader;
  /** The last word on a declaration. */
  adapt?(declaration: Declaration, tool: Tool): Declaration;
}

/** `Agent` for `Agent[Deps, str]`. */
export function withoutTypes(callee: Node): Node {
  return (callee.is("subscript") ? callee.child("value") : undefined) ?? callee;
}

/** The name that something was defined under, whatever this file imports it as. */
export const ownNameOf = perNode((expression): string => {
  const node = withoutTypes(expression);
  return importOf(node)?.name ?? asMember(node)?.name ?? node.text;
});

/** Whether a library exports this under one of these names. The project's own modules may pass it on. */
export function isExportOf(modules: RegExp, expression: Node, names: string[]): boolean {
  const node = withoutTypes(expression);
  const own = ownNameOf(node);
  // The name is asked first, since following it parses other files.
  return names.some((name) => {
    if (!name.endsWith(own)) return false;
    const [first = "", method] = name.split(".");
    if ((method ?? first) !== own) return false;
    const owner = method ? asMember(node)?.object : node;
    if (!owner || (method && ownNameOf(owner) !== first)) return false;
    return isFrom(owner, modules, first) || isFrom(follow(owner), modules, first);
  });
}

/** What a class, or the project's own classes above it, extend. */
export function ancestorsOf(owner: Node): Node[] {
  return lineageOf(owner).flatMap(basesOf);
}

/** The modules that something is imported from, or that the ancestors of the project's own class are. */
export function originsOf(expression: Node): string[] {
  const node = withoutTypes(expression);
  const value = follow(node);
  const names = isClass(value) ? ancestorsOf(value).flatMap((base) => [base, follow(base)]) : [value];
  return [node, ...names].flatMap((name) => importOf(name)?.module ?? starredIn(name));
}

function starredIn({ file }: Node): string[] {
  return file
    .nodesOfType("wildcard_import")
    .flatMap(({ parent }) => parent?.child("module_name")?.text ?? []);
}
