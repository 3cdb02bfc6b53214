// Results that must stay as they are.
import {
  asBinary,
  asCall,
  elementsOf,
  entriesOf,
  isName,
  isStringLiteral,
  literalText,
  unwrap,
  type Entry,
} from "../syntax/expressions";
import { isFunction } from "../syntax/functions";
import type { Node } from "../syntax/tree";
import { verbOf } from "./calls";

const FALSE = /^(false|False|null|None|undefined)$/;
const ERROR_TEXT =
  /^[a-z]*["'`]+[^\w{$]*(\w+ ){0,2}(error|failed|failure|unable|could not|cannot|invalid)\b/i;

/** Whether a result reports a failure, by where it stands or by what it says. */
export function isError(expression: Node): boolean {
  return isInCatch(expression) || isPassedOnError(expression) || saysError(expression);
}

/** `if text.startswith("Error"): return text`. */
function isPassedOnError({ parent, text }: Node): boolean {
  const arm = parent?.is("return_statement") ? (parent.field ? parent : parent.parent) : undefined;
  const test = arm?.field === "consequence" ? arm.parent?.child("condition")?.text : undefined;
  return /(?<!not |!)\b(\w+)\.starts_?with\(["']error/i.exec(test ?? "")?.[1] === text;
}

const ERROR_WORDS = /^(ok|success|errors?|message|msg|reason|details?|body|response|status\w*|code)$/i;

/** What a failure carries apart from its own words, such as the log in `{error: "exit 1", log}`. */
export function besideError(expression: Node): Node[] {
  const node = unwrap(expression);
  const serialised = /^(stringify|dumps)$/.test(asCall(node)?.name ?? "") && asCall(node)?.args[0];
  const entries = isInCatch(node) ? [] : (entriesOf(serialised || node) ?? []);
  if (entries.some(({ key = "" }) => /^(is_?error|content|text)$/i.test(key))) return [];
  return entries.flatMap(({ key = "", value }) => (ERROR_WORDS.test(key) ? [] : value));
}

/** A record's entries, but for the artifact of LangChain's ToolMessage, which the model never sees. */
export function entriesForModel(record: Node): Entry[] | undefined {
  const entries = entriesOf(record);
  const isToolMessage = entries?.some(({ key }) => key === "tool_call_id");
  return isToolMessage ? entries?.filter(({ key }) => key !== "artifact") : entries;
}

function isInCatch(expression: Node): boolean {
  const handler = expression.closest((node) => isFunction(node) || node.is("catch_clause", "except_clause"));
  // A handler may also recover, and return data from a second attempt.
  return handler !== undefined && !isFunction(handler) && !hasOwnRead(handler);
}

function hasOwnRead(clause: Node): boolean {
  return clause
    .descendants()
    .some((node) => /^(read|fetch|open)/.test(asCall(node)?.name ?? "") && !/\be\w*\.read/.test(node.text));
}

function saysError(expression: Node): boolean {
  const node = unwrap(expression);
  if (isStringLiteral(node)) return ERROR_TEXT.test(node.text);
  const call = asCall(node);
  // `withErrorHandling(() => …)` and `orError(await …)` wrap the real result.
  if (call && /error|fail/i.test(call.name) && !readsErrors(call.name))
    return (
      !/^_?(with|or[A-Z_])|Or[A-Z]|_or_/.test(call.name) &&
      !call.args.some((it) => isFunction(it) || it.type.startsWith("await"))
    );
  const start = /^(stringify|dumps)$/.test(call?.name ?? "") ? call?.args[0] : asBinary(node)?.left;
  if (start) return saysError(start);

  const entries = entriesOf(node);
  if (entries?.some((entry) => isErrorFlag(entry, entries.length))) return true;
  const [only, another] =
    entries?.flatMap(({ key, value }) => (key === "type" ? [] : value)) ?? elementsOf(node) ?? [];
  return only !== undefined && !another && saysError(only);
}

/** `listErrors()` and `get_failed_jobs()` give data. `getErrorMessage(e)` does not. */
const readsErrors = (name: string): boolean => verbOf(name) === "reads" && /(s|log)$/i.test(name);

function isErrorFlag({ key, value }: Entry, entryCount: number): boolean {
  if (key === "isError" || key === "is_error") return /^true$/i.test(value.text);
  if (key === "success" || key === "ok") return /^false$/i.test(value.text);
  // `{output, error: stderr}` is a result with room for an error.
  return key === "error" && !FALSE.test(value.text) && (entryCount === 1 || isStringLiteral(value));
}

const MEDIA_CLASS = /^(Image|Audio|File|BinaryContent|ImageContent|AudioContent|ToolOutputImage)$/;

/** What an expression gives in base64. */
export function encodedIn(node: Node): Node | undefined {
  const { name = "", args = [], receiver } = asCall(node) ?? {};
  if (/^(b64encode|btoa)$/.test(name)) return args[0];
  return name === "toString" && /base64["']\)$/.test(node.text) ? receiver : undefined;
}

/** An image, a sound or a binary file, which the provider does not count as text. */
export function isMedia(node: Node): boolean {
  if (encodedIn(node) ?? MEDIA_CLASS.test(asCall(node)?.name ?? "")) return true;
  const type = entriesOf(node)?.find(({ key }) => key === "type")?.value;
  return /^(image|audio|media|image-data|base64)$/.test((type && literalText(unwrap(type))) ?? "");
}

export function isConstant(node: Node): boolean {
  return !node
    .descendants()
    .some((part) => (isName(part) && part.field !== "function" && !isKeyword(part)) || part.is("this"));
}

function isKeyword(name: Node): boolean {
  return name.field === "name" && name.parent?.is("keyword_argument") === true;
}
