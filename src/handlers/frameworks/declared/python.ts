// Tools in Python: a function that is decorated, or passed to something that makes a tool of it.
import { type Body, PAGE_PARAMETER, READER_TOOL, type Writer } from "../../handler";
import { follow, followFunction } from "../../project/follow";
import { leadingString } from "../../routes/guard";
import { addPageProperty } from "../../routes/schema";
import { acceptInSignature } from "../../routes/signature";
import { bindingOf, declares } from "../../syntax/bindings";
import { resolve, resolveFunction } from "../../syntax/constants";
import { addItem, type Edit, hang, indentOf, replace, styleOf } from "../../syntax/edits";
import {
  asBinary,
  asCall,
  asConditional,
  asMember,
  type Call,
  elementsOf,
  unwrap,
} from "../../syntax/expressions";
import {
  decoratorsOf,
  isAsync,
  isGenerator,
  passedParametersOf,
  returnedBy,
  returnTypeOf,
} from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { bodyFor, ownBody } from "../body";
import { callsIn, nameIn, option, refuse, type ToolName } from "./declaration";
import { defineBefore, readerVariable } from "./readers";

/** One place where a function is made a tool. */
export interface Site {
  node: Node;
  /** The decorator or function that does it, such as `mcp.tool`. */
  maker: Node;
  /** The call that holds the options. Undefined for a bare decorator. */
  options: Call | undefined;
  /** The function's definition, or a reference to it. */
  code: Node;
}

/** `@maker`, `@maker(…)`, `maker(…)(fn)` and `maker(fn, …)`. */
export function sitesOf(file: SourceFile, isMaker: (callee: Node) => boolean): Site[] {
  const decorated = file.nodesOfType("function_definition").flatMap((code): Site[] => {
    const decorator = decoratorsOf(code).find((node) => isMaker(asCall(node)?.callee ?? node));
    const options = decorator && asCall(decorator);
    return decorator && code.parent
      ? [{ node: code.parent, maker: options?.callee ?? decorator, options, code }]
      : [];
  });
  const called = callsIn(file).flatMap((call): Site[] => {
    const { node } = call;
    const options = asCall(call.callee) ?? call;
    if (node.parent?.is("decorator") || node.field === "function" || !isMaker(options.callee)) return [];
    const code =
      option(node, "func", "fn", "function", "coroutine", "async_fn") ??
      call.args.find((it) => !it.is("string"));
    return (code ? functionsIn(code) : []).map((fn) => ({ node, maker: options.callee, options, code: fn }));
  });
  return [...decorated, ...called];
}

/** A loop's variable stands for each item of its list. What another call made is found where it is made. */
function functionsIn(code: Node): Node[] {
  const definition = bindingOf(code)?.definitions.findLast(({ name }) => name.start < code.start);
  if (definition?.kind === "element") {
    const [position] = definition.fields;
    const items = itemsOf(definition.value);
    // `for fn, text in [(read, "…")]`
    const picked = position
      ? items.flatMap((it) => elementsOf(it)?.[Number(position.slice(1))] ?? [])
      : items;
    if (!position || picked.length > 0) return picked;
  }
  return asCall(resolve(code))?.name === "from_function" ? [] : [code];
}

/** All that a list may hold, however it is put together, and in whichever file. */
export function itemsOf(list: Node, seen = new Set<Node>()): Node[] {
  if (seen.has(list)) return [];
  seen.add(list);
  const within = (nodes: Array<Node | undefined>): Node[] =>
    nodes.flatMap((it) => (it ? itemsOf(it, seen) : []));
  const items = (nodes: Node[]): Node[] =>
    nodes.flatMap((it) => (it.is("list_splat") ? within(it.children) : [it]));
  const node = unwrap(list);
  const binding = bindingOf(node);
  const values = (binding?.definitions ?? []).map((it) =>
    (it.kind === "value" && it.fields.length === 0) || it.kind === "addition" ? it.value : undefined,
  );
  if (binding && values.some(Boolean)) {
    const changes = binding.references.flatMap(
      ({ parent }) => (parent?.parent && asCall(parent.parent)) ?? [],
    );
    const argumentsOf = (method: string): Node[] =>
      changes.flatMap((it) => (it.name === method ? it.args : []));
    return [...new Set([...within([...values, ...argumentsOf("extend")]), ...items(argumentsOf("append"))])];
  }
  const [elements, call, binary, choice] = [
    elementsOf(node),
    asCall(node),
    asBinary(node),
    asConditional(node),
  ];
  if (elements) return items(elements);
  if (binary ?? choice) return within([binary?.left, binary?.right, choice?.whenTrue, choice?.whenFalse]);
  if (!call) return within([follow(node)]);
  const fn = followFunction(call.callee);
  return within(fn ? returnedBy(fn) : /^(list|tuple|sorted)$/.test(call.name) ? call.args : []);
}

/** The name under `keyword` or in LlamaIndex's metadata, or a leading string. */
export function givenNameOf({ node, options }: Site, keyword = "name"): Node | undefined {
  // A call that takes the function takes it first, so a name can only follow it.
  const takesCode = options?.node === node;
  const positional = takesCode ? options.args.find((it) => it.is("string")) : options?.args[0];
  const metadata = option(options?.node, "metadata", "tool_metadata");
  const given =
    option(options?.node, keyword) ??
    positional ??
    (metadata?.is("call") ? option(metadata, "name") : undefined);
  return given?.is("none") ? undefined : given;
}

/** The name that it is given, else the function's own. */
export function nameOf(site: Site): ToolName | undefined {
  const { code } = site;
  const given = givenNameOf(site);
  const own = resolveFunction(code)?.child("name");
  if (given) {
    const name = nameIn(given);
    return name && { ...name, anchor: own ?? name.anchor };
  }
  if (own) return { text: own.text, anchor: own };
  const text = code.is("identifier") ? code.text : asMember(code)?.name;
  return text !== undefined && !nameIn(code)?.varies ? { text, anchor: code } : undefined;
}

/** `keyword` is the option that keeps the tool's name when a pass-through takes the function's place. */
export function bodyOfSite(site: Site, keyword = "name"): Body {
  const { code, options } = site;
  if (code.is("function_definition")) return ownBody(code);
  const list = options?.node.child("arguments");
  const isNamed = option(options?.node, keyword) ?? options?.args.find((it) => it.is("string"));
  return bodyByDefinition(code, (name, tool) => {
    if (!site.node.contains(code)) refuse("it is registered in a loop, and other code uses its function too");
    return [replace(code, name), ...(list && !isNamed ? addItem(list, `${keyword}=${tool}`) : [])];
  });
}

/**
 * The framework reads the function's signature and docstring, so a pass-through is a definition that repeats them.
 * `use` puts its name in the reference's place; `tool` is the old name, quoted.
 */
export function bodyByDefinition(reference: Node, use: (name: string, tool: string) => Edit[]): Body {
  const body = bodyFor(reference);
  if (body.kind === "own") return body;
  const forward = (): Edit[] => {
    const { file } = reference;
    const fn = resolveFunction(reference) ?? refuse("its code is in another file");
    const own = fn.child("name")?.text ?? refuse("its code is a lambda that other code uses too");
    const name = `${own}_tool`;
    const list = fn.child("parameters");
    const parameters = passedParametersOf(fn);
    const isPlain =
      !list?.children.some((it) => it.is("positional_separator")) && !parameters.some((it) => it.gathers);
    if (!list || !isPlain || isGenerator(fn) || decoratorsOf(fn).length > 0 || declares(file, name))
      refuse("other code uses its function too, and no pass-through can stand in for it");

    const style = styleOf(file);
    const dedent = (node: Node): string => node.text.replaceAll(`\n${indentOf(fn)}`, "\n");
    const type = returnTypeOf(fn);
    const docstring = leadingString(fn);
    const signature = dedent(list).replace(/^\(\s*(self|cls)\b,? ?/, "(") + (type ? ` -> ${type.text}` : "");
    const passed = parameters.map(({ pattern }) => `${pattern.text}=${pattern.text}`).join(", ");
    const lines = [
      `${isAsync(fn) ? "async " : ""}def ${name}${signature}:`,
      ...(docstring ? [dedent(docstring)] : []),
      `return ${isAsync(fn) ? "await " : ""}${reference.text}(${passed})`,
    ];
    return [defineBefore(reference, lines.join(`\n${style.indent}`)), ...use(name, style.quote(own))];
  };
  return { ...body, forward };
}

/** `schema` is an explicit one, which the framework takes instead of the signature. */
export function acceptParameter(fn: Node, writer: Writer, schema?: Node): Edit[] {
  const fixed = decoratorsOf(fn)
    .map((node) => resolveFunction(asCall(node)?.callee ?? node))
    .find((wrapper) => wrapper && /\bdef\b[^]*\bdef\b/.test(wrapper.text) && !wrapper.text.includes("**"));
  if (fixed) refuse("one of its decorators would not pass a new parameter on");
  return [...(schema ? addPageProperty(schema, writer) : []), ...acceptInSignature(fn, writer)];
}

/** The keywords that name and describe the reader. */
export function readerOptions(
  file: SourceFile,
  writer: Writer,
  name = "name",
  description = "description",
): string {
  return `${name && `${name}=`}${styleOf(file).quote(READER_TOOL)}, ${description}=${writer.helper("READ_PAGE")}`;
}

export function readerFunction(
  file: SourceFile,
  writer: Writer,
  decorator?: string,
  isCoroutine = false,
): string {
  const head = `${isCoroutine ? "async " : ""}def ${readerVariable(file)}(${PAGE_PARAMETER}: str) -> str:`;
  const body = hang(`\nreturn ${writer.helper("readPage")}(${PAGE_PARAMETER})`, styleOf(file).indent);
  return `${decorator ? `@${decorator}\n` : ""}${head}${body}`;
}
