// The objects that describe a tool to the model, in the dialects of Anthropic, OpenAI, Gemini and MCP.
import { importOf, resolve, resolveFunction, stringValue } from "../../syntax/constants";
import {
  asCall,
  asMember,
  entriesOf,
  entryValue,
  isName,
  outermost,
  type Entry,
} from "../../syntax/expressions";
import type { Node, SourceFile } from "../../syntax/tree";
import { fixedText, TOOL_NAME } from "../declared/names";

export const SCHEMA_KEYS = [
  "input_schema",
  "inputSchema",
  "parameters",
  "parametersJsonSchema",
  "parameters_json_schema",
];
export const FUNCTION_KEY =
  /^(function|handler|handle|execute|executor|exec|run|fn|func|callback|callable|cb|impl|implementation|call|invoke)$/i;

export interface ToolDefinition {
  tool: string;
  nameNode: Node;
  /** The object, dictionary or call that holds the name. */
  node: Node;
  /** Undefined for a provider's own tool, and for one that takes no arguments. */
  schema: Node | undefined;
  /** The function that the definition carries. */
  carried: Node | undefined;
  /** Only a tool is written this way. `{name, description, parameters}` alone could be many things. */
  isCertain: boolean;
}

export function definitionsIn(file: SourceFile): ToolDefinition[] {
  const holders = file.nodesOfType("pair", "keyword_argument").flatMap((entry) => {
    const isTelling = /^["']?(name|description)\b/.test(file.text.slice(entry.start, entry.start + 13));
    return (isTelling && (entry.is("pair") ? entry.parent : entry.parent?.parent)) || [];
  });
  return [...new Set(holders)].flatMap((node) => toDefinition(node) ?? []);
}

/** In `{ read: { description, input_schema, run } }` the name is the key. */
function keyAsName(node: Node): Node | undefined {
  const isKeyed = !asCall(node) && entryValue(node, ...SCHEMA_KEYS) && entriesOf(node)?.some(isFunctionEntry);
  const key = isKeyed ? outermost(node).parent?.child("key") : undefined;
  return key?.is("computed_property_name") ? key.children[0] : key;
}

const isFunctionEntry = ({ key = "", value }: Entry): boolean =>
  FUNCTION_KEY.test(key) && mayBeFunction(value);

function toDefinition(node: Node): ToolDefinition | undefined {
  const nameNode = entryValue(node, "name") ?? keyAsName(node);
  if (!nameNode || isDeclaredElsewhere(node)) return undefined;
  // A list of the user's own making may call its schema anything, but then it carries the function too.
  const ownSchema = entriesOf(node)?.some(isFunctionEntry) ? entryValue(node, "args", "schema") : undefined;
  const schema = entryValue(node, ...SCHEMA_KEYS) ?? (entryValue(node, "description") && ownSchema);
  const type = stringValue(entryValue(node, "type") ?? node) ?? "";
  const isDescribed = entryValue(node, "description") !== undefined;
  const isMarked =
    type === "function" || keyAbove(node) === "function" || /Tool|Function/.test(asCall(node)?.name ?? "");
  const isBuiltIn = /^[a-z_]+_20\d{6}$/.test(type);
  const isDeclaration = /^function_?declarations$/i.test(keyAbove(outermost(node).parent ?? node) ?? "");
  if (!isBuiltIn && !schema && !(isDescribed && (isMarked || isDeclaration))) return undefined;
  const tool = nameNode.is("property_identifier") ? nameNode.text : fixedText(nameNode);
  if (!tool || !TOOL_NAME.test(tool)) return undefined;
  // `{ definition: {…}, run }` holds the function one level up.
  const wrapper = keyAbove(node) === undefined ? undefined : outermost(node).parent?.parent;
  const carried = [node, ...(wrapper ? [wrapper] : [])]
    .flatMap((it) => entriesOf(it) ?? [])
    .find(isFunctionEntry);
  const isCertain =
    isMarked || isBuiltIn || isDeclaration || entryValue(node, "input_schema", "inputSchema") !== undefined;
  return { tool, nameNode, node, schema, carried: carried?.value, isCertain };
}

/** The argument of `tool({...})` and its like belongs to that framework. */
function isDeclaredElsewhere(node: Node): boolean {
  const list = outermost(node).parent;
  const call = list?.is("arguments") && list.parent ? asCall(list.parent) : asCall(node);
  const module = call && importOf(call.callee)?.module;
  return /^(ai$|agents$|@openai\/agents|@?langchain|@anthropic-ai\/sdk\/helpers|pydantic_ai)/.test(
    module ?? "",
  );
}

/** The key or keyword that a value stands under. */
export function keyAbove(node: Node): string | undefined {
  const entry = outermost(node).parent;
  if (!entry?.is("pair", "keyword_argument")) return undefined;
  return (entry.child("key") ?? entry.child("name"))?.text.replace(/["']/g, "");
}

/** A function, or a reference that leads out of the file. */
export function mayBeFunction(expression: Node): boolean {
  if (resolveFunction(expression)) return true;
  const value = resolve(expression);
  if (["bind", "partial"].includes(asCall(value)?.name ?? "")) return true;
  return (isName(value) || asMember(value) !== undefined) && !/schema$|^undefined$/i.test(value.text);
}

/** An MCP tool that says it changes something. */
export function declaresEffects({ node }: ToolDefinition): boolean {
  const annotations = entryValue(node, "annotations");
  const hint = (...keys: string[]): string | undefined =>
    annotations && entryValue(resolve(annotations), ...keys)?.text.toLowerCase();
  return (
    hint("readOnlyHint", "read_only_hint") === "false" ||
    hint("destructiveHint", "destructive_hint") === "true"
  );
}
