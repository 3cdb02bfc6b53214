// Finds calls to Anthropic's Messages API, and tells them from other vendors' `messages.create`.
import { bindingOf, importsOf } from "../syntax/bindings";
import { importOf, isClass, resolve } from "../syntax/constants";
import { asBinary, asCall, asMember, entriesOf, type Call, type Entry } from "../syntax/expressions";
import { isFunction, returnedBy } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";

export const SDK_MODULE = /^(anthropic(\.|$)|(npm:)?@anthropic-ai\/(\w+-)?sdk\b)/;
export const CALL_HINT = /\bmessages\s*[?!]?\.\s*(create|stream|toolRunner|tool_runner)\b/;

/** `cloud` is a client for Bedrock, Vertex and the like. `unknown` is made in another file. */
export type ClientKind = "anthropic" | "cloud" | "other" | "unknown";

export interface MessagesCall extends Call {
  /** `client.messages`, or `client.beta.messages`. */
  resource: Node;
  client: Node;
  clientKind: ClientKind;
  isBeta: boolean;
  /** The request's entries, with those of what it spreads. An entry with no key is out of sight. */
  entries: Entry[];
}

/** Every method call on a `messages` resource that may be Anthropic's. */
export function messagesCalls(file: SourceFile): MessagesCall[] {
  return file.nodesOfType("call_expression", "call").flatMap((node) => {
    const call = asCall(node);
    const resource = call?.receiver;
    const owner = resource?.is("member_expression", "attribute") ? asMember(resource) : undefined;
    if (!call || !resource || owner?.name !== "messages") return [];
    if (!/^(create|stream|tool_?runner|count_?tokens)$/i.test(call.name)) return [];

    const above = asMember(owner.object);
    const isBeta = above?.name === "beta";
    const client = isBeta ? above.object : owner.object;
    const entries = file.dialect.takesKeywords ? spreadOut(call.keywords) : entriesIn(call.args[0]);
    const has = (wanted: string): boolean => entries.some(({ key }) => key === wanted);
    const clientKind = kindOf(client);
    const fits = (has("model") && has("messages")) || /anthropic|claude/i.test(client.text);
    if (clientKind === "other" || (clientKind === "unknown" && !fits)) return [];
    return { ...call, resource, client, clientKind, isBeta, entries };
  });
}

export function importsSdk(file: SourceFile): boolean {
  return importsOf(file).some(({ module }) => SDK_MODULE.test(module));
}

export function valueOf({ entries }: MessagesCall, wanted: string): Node | undefined {
  return entries.findLast(({ key }) => key === wanted)?.value;
}

const MAX_DEPTH = 6;

function spreadOut(entries: Entry[], depth = 0): Entry[] {
  return entries.flatMap((entry) =>
    entry.node.is("spread_element", "dictionary_splat") ? entriesIn(entry.value, depth + 1) : entry,
  );
}

export function entriesIn(expression: Node | undefined, depth = 0): Entry[] {
  if (!expression) return [];
  const node = resolve(expression);
  const call = asCall(node);
  const isLiteral = call ? call.callee.text === "dict" && call.args.length === 0 : true;
  const entries = isLiteral && depth < MAX_DEPTH ? entriesOf(node) : undefined;
  return entries
    ? spreadOut(entries, depth)
    : [{ node, key: undefined, computedKey: undefined, value: node }];
}

function kindOf(expression: Node, depth = 0): ClientKind {
  if (depth > MAX_DEPTH) return "unknown";
  const node = resolve(expression);
  // `client or Anthropic()`.
  const fallback = asBinary(node)?.right;
  if (fallback) return kindOf(fallback, depth + 1);
  const call = asCall(node);
  if (call?.receiver && /^with_?options$/i.test(call.name)) return kindOf(call.receiver, depth + 1);
  const maker = call && resolve(call.callee);
  if (maker && isFunction(maker)) return firstKnown(returnedBy(maker).map((it) => kindOf(it, depth + 1)));
  if (maker?.is("class_declaration", "class_definition")) return "other";
  if (call) return kindOfClass(call.callee);
  if (node.text.endsWith(".threads")) return "other";
  const member = asMember(node);
  if (member?.object.text === "this") {
    const fields = node.closest(isClass)?.descendants((it) => it.is("statement_block")) ?? [];
    const field = fields.find((it) => (it.child("name") ?? it.child("pattern"))?.text === member.name);
    return kindOfType(field?.child("type"));
  }
  return firstKnown(
    (bindingOf(node)?.definitions ?? []).map((definition) => {
      if (definition.kind === "value" && definition.fields.length === 0)
        return kindOf(definition.value, depth + 1);
      return kindOfType(definition.name.parent?.child("type"));
    }),
  );
}

function kindOfType(type: Node | undefined): ClientKind {
  const names = type?.descendants((it) => it.is("attribute")) ?? [];
  return firstKnown(names.map(kindOfClass));
}

function kindOfClass(name: Node): ClientKind {
  const source = importOf(name);
  if (!source) return "unknown";
  if (!SDK_MODULE.test(source.module))
    return /^(twilio|openai|mailgun)/.test(source.module) ? "other" : "unknown";
  return /-sdk|Anthropic[A-Z]/.test(`${source.module} ${source.name}`) ? "cloud" : "anthropic";
}

function firstKnown(kinds: ClientKind[]): ClientKind {
  return kinds.includes("cloud") ? "cloud" : (kinds.find((kind) => kind !== "unknown") ?? "unknown");
}
