// The places where a file makes a tool of a function, which may be another file's.
import { follow, followFunction } from "../../project/follow";
import { importOf, isClass, resolveFunction } from "../../syntax/constants";
import { asCall, asMember, type Call } from "../../syntax/expressions";
import { decoratorsOf, isFunction, parametersOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { callsIn, option } from "../declared/declaration";
import { itemsOf, type Site, sitesOf } from "../declared/python";
import { mayBeWrapper } from "./borrowers";
import { isExportOf, type Library, originsOf, ownNameOf } from "./library";

export interface Registration extends Site {
  library: Library;
  /** In the file that registers it, which `code` need not be. */
  place: Node;
  /** The project's own decorator, through which it reaches the library. */
  wrapper: Node | undefined;
  /** The function's definition, in whichever file. */
  fn: Node | undefined;
}

interface Maker {
  library: Library;
  wrapper?: Node;
}

/** Calls that take their list of tools first. */
const LIST_FIRST = /^(FunctionToolset|ToolNode|bind_tools|from_tools_or_functions)$/;
/** Calls whose name alone says whose they are. */
const ORIGINS = new Map([
  ["bind_tools", ["langchain"]],
  ["GenerateContentConfig", ["google.genai"]],
  ["GenerativeModel", ["google.genai"]],
]);
/** Those of frameworks that have no `Library`. */
const OTHER_DECORATORS = /^(ai|kernel)_function$|\b(registry|controller|tools)\.action$/;
const MAX_WRAPPERS = 2;

/** Answers for one look at the project: what it learns of a decorator holds only while no file changes. */
export class Registrations {
  private readonly wrappers = new Map<Node, Library | undefined>();

  /** `unknown` stands for a framework that is not among the libraries, or is the project's own. */
  constructor(
    private readonly libraries: Library[],
    private readonly unknown: Library,
  ) {}

  in(file: SourceFile): Registration[] {
    const made = sitesOf(file, (callee) => this.makerOf(callee) !== undefined).flatMap((site) => {
      const maker = this.bestMaker(site);
      return maker && !this.isTool(site.code)
        ? [{ ...maker, place: site.maker, fn: functionIn(site.code) }]
        : [];
    });
    return [...made, ...callsIn(file).flatMap((call) => this.listedBy(call))];
  }

  /** Of several decorators, one that is known to make a tool goes before one that only looks so. */
  private bestMaker(site: Site): Omit<Registration, "fn" | "place"> | undefined {
    const candidates = site.code.is("function_definition")
      ? decoratorsOf(site.code).map((it) => ({
          ...site,
          maker: asCall(it)?.callee ?? it,
          options: asCall(it),
        }))
      : [site];
    const all = candidates.flatMap((it) => {
      const maker = this.makerOf(it.maker);
      return maker ? [{ ...it, library: maker.library, wrapper: maker.wrapper }] : [];
    });
    return all.find(({ library }) => library !== this.unknown) ?? all[0];
  }

  /** What is a tool already is found where it was made one. */
  private isTool(code: Node): boolean {
    if (code.is("function_definition")) return false;
    const value = follow(code);
    const makers = isFunction(value) ? decoratorsOf(value) : asCall(value) ? [value] : [];
    return makers.some((it) => this.makerOf(calleeOf(it)) !== undefined);
  }

  private listedBy({ node, name, callee, args }: Call): Registration[] {
    const second = /^create_\w*agent$/.test(name) ? args[1] : undefined;
    const list = option(node, "tools", "tools_or_functions") ?? (LIST_FIRST.test(name) ? args[0] : second);
    const items = (list ? itemsOf(list) : []).filter((code) => followFunction(code)?.child("name"));
    if (items.length === 0) return [];
    const origins = ORIGINS.get(name) ?? originsOf(asMember(callee)?.object ?? callee);
    const library =
      this.libraries.find(({ modules }) =>
        [...origins, ...originsOf(callee)].some((it) => modules.test(it)),
      ) ?? this.unknown;
    return (library.takesFunctions ? items : [])
      .filter((code) => !this.isTool(code) && !decoratorsOf(follow(code)).some(isProperty))
      .map((code) => {
        const site = { node: code, maker: code, options: undefined, code };
        return { ...site, library, place: callee, wrapper: undefined, fn: follow(code) };
      });
  }

  private makerOf(callee: Node, depth = MAX_WRAPPERS): Maker | undefined {
    const member = callee.is("attribute") ? asMember(callee) : undefined;
    const library = this.libraries.find(
      (it) =>
        isExportOf(it.modules, callee, it.makers ?? []) ||
        (member?.name !== undefined && it.registers?.(member.name, member.object)),
    );
    if (library) return { library };
    const isDecorator = callee.closest((it) => !it.is("call"))?.is("decorator") === true;
    const isForeign = isDecorator
      ? OTHER_DECORATORS.test(callee.text)
      : importOf(callee)?.name === "FunctionTool" && !isClass(follow(callee));
    if (isForeign) return { library: this.unknown };
    const isNamedSo = /tool/i.test(isDecorator ? callee.text : ownNameOf(callee));
    const mayWrap = isDecorator
      ? isNamedSo || mayBeWrapper(callee.file, ownNameOf(callee)) || resolveFunction(callee)
      : isNamedSo && /^_?(add|register|as|make|create)_|^tool$/.test(ownNameOf(callee));
    if (depth === 0 || !mayWrap) return undefined;

    const value = follow(callee);
    // `tool = mcp.tool`.
    if (value !== callee && value.is("attribute")) return this.makerOf(value, depth - 1);
    if (!isFunction(value)) {
      const name = isDecorator ? importOf(value)?.name : undefined;
      return /^(function_)?tool$/.test(name ?? "") ? { library: this.unknown } : undefined;
    }
    const inner = this.libraryWithin(value, depth);
    if (inner) return { library: inner, wrapper: value };
    return isDecorator && isNamedSo && keepsItsFunction(value)
      ? { library: this.unknown, wrapper: value }
      : undefined;
  }

  /** The library to which one of the project's functions hands the function that it is given. */
  private libraryWithin(wrapper: Node, depth: number): Library | undefined {
    if (!this.wrappers.has(wrapper)) {
      this.wrappers.set(wrapper, undefined);
      const nodes = /tool/i.test(wrapper.text) && takesFunction(wrapper) ? wrapper.descendants() : [];
      const callees = nodes.flatMap((node) => (node.is("call", "decorator") ? calleeOf(node) : []));
      this.wrappers.set(wrapper, callees.map((it) => this.makerOf(it, depth - 1)?.library).find(Boolean));
    }
    return this.wrappers.get(wrapper);
  }
}

const isProperty = ({ text }: Node): boolean => text.endsWith("property");

/** `a` for `@a`, `a(…)` and `a(…)(…)`. */
function calleeOf(node: Node): Node {
  const inner = node.is("decorator") ? node.children[0] : asCall(node)?.callee;
  return inner ? calleeOf(inner) : node;
}

/** A function that merely defines tools, as a factory does, is no wrapper. */
function takesFunction(wrapper: Node): boolean {
  return (
    /\breturn\s+[\w.]*tool\w*\(/i.test(wrapper.text) ||
    wrapper
      .descendants()
      .flatMap((node) => (isFunction(node) ? parametersOf(node) : []))
      .some(
        ({ pattern, type }) =>
          /^_*(f|fn|\w*func\w*|\w+_fn|handler|method|callback)$/.test(pattern.text) ||
          type?.text.includes("Callable"),
      )
  );
}

/** It stores or marks the function as it is defined. A decorator that logs or checks calls acts only when they come. */
function keepsItsFunction(decorator: Node): boolean {
  const isCallTime = (node: Node): boolean =>
    node !== decorator && isFunction(node) && parametersOf(node).some(({ gathers }) => gathers);
  return decorator.descendants(isCallTime).some((node) => {
    const target = node.is("assignment") ? node.child("left") : undefined;
    if (target) return target.is("subscript") || (target.is("attribute") && /\._*\w*tool/i.test(target.text));
    return /^(append|_?(register|add)\w*|\w*Tool)$/.test(asCall(node)?.name ?? "");
  });
}

/** The function behind a reference, also where `partial` or a decorator that is called by hand stands between. */
function functionIn(code: Node, depth = 3): Node | undefined {
  const value = follow(code);
  if (isFunction(value)) return value;
  const first = asCall(value)?.args[0];
  return first && depth > 0 ? functionIn(first, depth - 1) : undefined;
}
