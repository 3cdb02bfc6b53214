// Tools that have no name in the code: they come from a loop, a specification or another server.
import { FRAMEWORKS } from ".";
import type { Handler } from "../handler";
import { bindingOf } from "../syntax/bindings";
import { resolve } from "../syntax/constants";
import { asCall, asMember, type Call } from "../syntax/expressions";
import { enclosingFunction, nameNodeOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { slotOf } from "./custom/wrappers";
import { callsIn } from "./declared/declaration";
import { FUNCTION_KEY } from "./dispatch/definitions";

/** The calls with which frameworks take their tools from elsewhere. */
export const TAKES_TOOLS =
  /\b(from_(openapi|fastapi|mcp)|as_proxy|load_mcp_tools|loadMcpTools|MultiServerMCPClient|(MCP|Mcp|OpenAPI)Toolset|(experimental_)?createMCPClient|MCPServer(Stdio|SSE|Sse|StreamableH(ttp|TTP))|list_?[tT]ools)\(/;

/** One place for each function that makes any. */
export function madeAtRunTime(file: SourceFile): Node[] {
  const templates = FRAMEWORKS.flatMap((it) => (it.hint.test(file.text) && it.templates?.(file)) || []);
  const taken = callsIn(file).filter(takesTools);
  const places = [
    ...templates.filter((it) => !isPlumbing(it)).map(({ anchor }) => anchor),
    ...taken.map(({ callee }) => callee),
  ].sort((a, b) => b.start - a.start);
  return [...new Map(places.map((place) => [enclosingFunction(place), place])).values()].sort(
    (a, b) => a.start - b.start,
  );
}

function takesTools({ name, receiver, node }: Call): boolean {
  if (!/^list_?tools$/i.test(name)) return TAKES_TOOLS.test(`${name}(`);
  // A client that lists tools and never calls one offers them to no model.
  return /client|session/i.test(receiver?.text ?? "") && /\.call_?tool\(/i.test(node.file.text);
}

/** It registers tools that are written out elsewhere, and are listed there. */
function isPlumbing({ anchor, body }: Handler): boolean {
  const slot = slotOf(anchor);
  if (/^(this|self)\b/.test(resolve(anchor).text) || (slot?.fields.length === 0 && nameNodeOf(slot.fn)))
    return true;
  const sources = new Set(sourcesOf(anchor));
  const code = body.kind === "shared" ? [body.reference] : body.code;
  const called = code
    .flatMap((node) => node.descendants())
    .filter((node) => node.field === "function" || code.includes(node))
    .map((node) => resolve(node));
  // `traced(handlers[name])`
  const wrapped = called.flatMap((node) => asCall(node)?.args ?? []).map((node) => resolve(node));
  return [...called, ...wrapped.filter((node) => asMember(node))].some((node) => {
    const member = asMember(node);
    const isCode = member ? FUNCTION_KEY.test(member.name ?? "handler") : !asCall(node);
    return isCode && sourcesOf(node).some((source) => sources.has(source));
  });
}

/** The parameters and loop variables that a value comes from, by the function or the list that gives them. */
function sourcesOf(expression: Node, depth = 3): Node[] {
  return expression
    .descendants()
    .flatMap((node) => bindingOf(node)?.definitions ?? [])
    .flatMap((it) => {
      if (it.kind === "parameter") return it.fn;
      if (it.kind === "element") return it.value;
      return it.kind === "value" && depth > 0 ? sourcesOf(it.value, depth - 1) : [];
    });
}
