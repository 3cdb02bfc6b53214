// How a handler returns one string, such as a later page, in the type that it has.
import { isText } from "../flow/kinds";
import { resultsBehind } from "../frameworks/body";
import { codeFileOf, Refusal, type Handler, type OwnBody } from "../handler";
import { everyPlaceOf } from "../find";
import { objectLiteral } from "../routes/schema";
import { bindingOf } from "../syntax/bindings";
import { styleOf } from "../syntax/edits";
import { asCall, outermost, unwrap } from "../syntax/expressions";
import { returnTypeOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { declaredType, isBlockList } from "./declared-type";
import { carriersOf, leavesOf, type Carrier } from "./targets";

export function replyFor(handler: Handler, body: OwnBody, text: string): string {
  const file = codeFileOf(handler);
  if (handler.shape === "blocks") return `[${textBlock(file, body, text)}]`;
  if (handler.shape === "envelope") {
    const content = `[${textBlock(file, body, text)}]`;
    const constructor = calleeNamed(file, "CallToolResult");
    if (constructor) return `${constructor}(content=${content})`;
    return objectLiteral(file, { content });
  }

  const carriers = carriersOf(body);
  const fn = returnsResults(body) ? body.fn : undefined;
  const declared = fn && declaredType(fn)?.replace(/^Promise<(.*)>$/s, "$1");
  if (declared && isBlockList(declared) && textClassIn(file)) return `[${textBlock(file, body, text)}]`;
  const results = carriers.map(({ result }) => result);
  const isFree =
    handler.shape !== "own" || [...results, ...resultsBehind({ ...body, results })].some((it) => isText(it));
  const reply =
    (declared === undefined ? undefined : replyOfType(file, declared, text)) ??
    carriers.map((carrier) => likeResult(carrier, handler, text)).find(Boolean) ??
    (isFree && declared === undefined ? text : undefined);
  if (reply === undefined) throw new Refusal("a later page cannot be given the type that it returns");
  return reply;
}

/** A dispatch that assigns its results is not bound by its function's type. */
function returnsResults({ results }: OwnBody): boolean {
  return results.some((result) =>
    outermost(result).parent?.is("return_statement", "arrow_function", "lambda"),
  );
}

function calleeNamed(file: SourceFile, name: string): string | undefined {
  const calls = file.nodesOfType("call").flatMap((node) => asCall(node) ?? []);
  return calls.find((call) => call.name === name)?.callee.text;
}

/** A file that only passes blocks on may name their class just in an annotation. */
function textClassIn(file: SourceFile): string | undefined {
  const isClassName = (node: Node): boolean =>
    /^(\w+\.)*TextContent$/.test(node.text) && node.closest((it) => it.is("type")) !== undefined;
  const names = file.text.includes("TYPE_CHECKING") ? [] : file.nodesOfType("attribute", "identifier");
  return calleeNamed(file, "TextContent") ?? (file.isPython ? names.find(isClassName)?.text : undefined);
}

function textBlock(file: SourceFile, { fn }: OwnBody, text: string): string {
  const { quote } = styleOf(file);
  if (!file.isPython) {
    // Without a type to go by, TypeScript widens "text" to string.
    const isTyped = fn && (returnTypeOf(fn) ?? fn.parent?.is("arguments", "pair"));
    const isWidened = file.language === "typescript" && (!isTyped || /["']text["'] as const/.test(file.text));
    return `{ type: ${quote("text")}${isWidened ? " as const" : ""}, text: ${text} }`;
  }
  const constructor = textClassIn(file);
  if (constructor) return `${constructor}(type=${quote("text")}, text=${text})`;
  return `{${quote("type")}: ${quote("text")}, ${quote("text")}: ${text}}`;
}

const OPEN_RECORD = String.raw`([dD]ict(\[str,(Any|object|str)\])?|Record<string,(any|unknown|string)>|object)`;
const TYPE_REPLIES: Array<[RegExp, (text: string, record: string) => string]> = [
  [/^(str|string|Any|any|unknown)$/, (text) => text],
  [new RegExp(`^${OPEN_RECORD}$`), (_text, record) => record],
  [/^([lL]ist(\[(str|Any)\])?|(string|any|unknown)\[\])$/, (text) => `[${text}]`],
  [new RegExp(`^([lL]ist\\[${OPEN_RECORD}\\]|${OPEN_RECORD}\\[\\])$`), (_text, record) => `[${record}]`],
];

function replyOfType(file: SourceFile, declared: string, text: string): string | undefined {
  const type = declared.replace(/\s|["']|typing\./g, "");
  const union = /^(?:Optional|Union)\[(.*)\]$/.exec(type)?.[1];
  const members = (union ?? type).split(/[|,](?![^[<]*[\]>])/);
  const record = objectLiteral(file, { page: text });
  return TYPE_REPLIES.find(([pattern]) => members.some((member) => pattern.test(member)))?.[1](text, record);
}

/** The handler's own result with the page in place of its data, if the rest of it needs none of the handler's work. */
function likeResult({ result, leaves }: Carrier, handler: Handler, text: string): string | undefined {
  const [leaf, another] = leaves;
  if (!leaf || another || unwrap(leaf) === unwrap(result) || !isText(leaf) || result.text.includes("\n"))
    return undefined;
  const isLocal = leavesOf(result)
    .filter((other) => other !== leaf)
    .flatMap((other) => other.descendants().flatMap((name) => bindingOf(name)?.definitions ?? []))
    .some(({ name }) => everyPlaceOf(handler).some((place) => place.contains(name)));
  if (isLocal) return undefined;
  const key = leaf.is("shorthand_property_identifier") ? `${leaf.text}: ` : "";
  const { text: source } = result.file;
  return source.slice(result.start, leaf.start) + key + text + source.slice(leaf.end, result.end);
}
