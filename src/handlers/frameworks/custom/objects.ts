// An object, or a Python call, that holds a tool's name and its code: `defineTool({ name, schema, handler })`.
import { follow } from "../../project/follow";
import { resolve } from "../../syntax/constants";
import {
  asCall,
  type Call,
  entriesOf,
  type Entry,
  isStringLiteral,
  literalText,
  outermost,
} from "../../syntax/expressions";
import { enclosingFunction, isFunction, returnedBy, returnTypeOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { bodyFor } from "../body";
import type { Declaration } from "../declared/declaration";
import { KeyedNames } from "../declared/keyed-names";
import { nameIn, TOOL_NAME, type ToolName } from "../declared/names";
import { FUNCTION_KEY, mayBeFunction } from "../dispatch/definitions";
import { DEFINITION_KEYS, NAME_KEYS, returnsEnvelope, SCHEMA_KEY, toDeclaration } from "./parts";

const OTHER_THINGS =
  /prompt|resource|command|route|step|workflow|middleware|plugin|hook|toolbar|tooltip|tool_?(call|result)/i;
const MAX_SPREADS_DEEP = 3;

export function toolObjects(file: SourceFile): Declaration[] {
  const names = new KeyedNames(file);
  const calls = file.nodesOfType("call").filter((node) => /tool/i.test(asCall(node)?.name ?? ""));
  return [...file.nodesOfType("object", "dictionary"), ...calls].flatMap((object) => {
    const code = entriesOf(object)?.find(isCode)?.value;
    return (code && toolOf(object, code, names)) ?? [];
  });
}

function isCode({ key = "", value }: Entry): boolean {
  return (
    FUNCTION_KEY.test(key) && (mayBeFunction(value) || asCall(resolve(value))?.args.some(isFunction) === true)
  );
}

function toolOf(object: Node, code: Node, names: KeyedNames): Declaration | undefined {
  const wrapper = wrapperOf(object);
  const label = labelOf(object, wrapper);
  const isLabelled = /tool/i.test(label.replace(/toolbar|tooltip|tool_?(call|result)/gi, ""));
  if (!isLabelled && OTHER_THINGS.test(label)) return undefined;

  const own = fieldsOf(object);
  const nested = NAME_KEYS.some((key) => own.has(key))
    ? []
    : DEFINITION_KEYS.flatMap((key) => own.get(key) ?? []);
  const definition = nested.map((it) => fieldsOf(it)).find((it) => it.has("name") && it.has("description"));
  const fields = definition ?? own;
  if (["uri", "uriTemplate", "mimeType"].some((key) => fields.has(key))) return undefined;
  const schema = [...fields].find(([key]) => SCHEMA_KEY.test(key))?.[1];
  const isDescribed = fields.has("description");
  const body = bodyFor(code, true);
  const isAmongTools = /tool|mcp/i.test(object.file.text) || /[\\/]tools?[\\/.]/.test(object.file.path);
  const isTool = isLabelled ? isDescribed || schema : isDescribed && schema && isAmongTools;
  if (!isTool && !returnsEnvelope(body)) return undefined;

  const node = wrapper?.node ?? object;
  const written = [...NAME_KEYS, ...(isLabelled ? ["id", "method"] : [])].flatMap(
    (key) => fields.get(key) ?? [],
  );
  // `Tool.define("read", { … })`
  const passed = isLabelled ? (wrapper?.args.slice(0, 1).filter(isStringLiteral) ?? []) : [];
  // With a space in it, `name` is a title for people.
  const given = [...written, ...passed].find((it) => !literalText(it)?.includes(" ")) ?? written[0];
  const isKeyed = isLabelled && (wrapper !== undefined || outermost(object).parent?.is("pair"));
  const name = given ? nameAt(given, object) : isKeyed ? names.keyOf(node) : undefined;
  if (!name) return undefined;
  // Where only the expression for the name is known, the tool is noted with those made at run time.
  const varies =
    name.varies === true || (given !== undefined && name.text === given.text.replace(/\s+/g, " "));
  if (!varies && !TOOL_NAME.test(name.text)) return undefined;
  return toDeclaration({ node, name: { ...name, varies }, body, schema, options: object });
}

/** A name that a spread or a definition brings from another file is anchored at the object that uses it. */
export function nameAt(expression: Node, owner: Node): ToolName | undefined {
  const name = nameIn(expression);
  const isHere = expression.file === owner.file;
  return name && (isHere ? name : { ...name, anchor: owner.child("name") ?? owner.children[0] ?? owner });
}

/** The entries of an object, with those that it spreads. */
export function fieldsOf(expression: Node, depth = MAX_SPREADS_DEEP): Map<string, Node> {
  const entries = entriesOf(follow(expression)) ?? [];
  return new Map(
    entries.flatMap(({ key, computedKey, value }): Array<[string, Node]> => {
      if (key !== undefined) return [[key, value]];
      return computedKey || depth === 0 ? [] : [...fieldsOf(value, depth - 1)];
    }),
  );
}

/** The call that takes the object, or a function that returns it. */
function wrapperOf(object: Node): Call | undefined {
  if (object.is("call")) return asCall(object);
  const fn = enclosingFunction(object);
  const isReturned = fn && returnedBy(fn).includes(outermost(object));
  const list = outermost(isReturned ? fn : object).parent;
  const call = list?.is("arguments", "argument_list") && list.parent ? asCall(list.parent) : undefined;
  return /^(map|flatMap|push|freeze)$/.test(call?.name ?? "") ? undefined : call;
}

/** What the code around an object calls it: its wrapper, its type, and its variable or that of its list. */
function labelOf(object: Node, wrapper: Call | undefined): string {
  if (wrapper && (/tool/i.test(wrapper.name) || OTHER_THINGS.test(wrapper.name))) return wrapper.name;
  const holder = object.closest((node) => node.is("variable_declarator", "assignment") || isFunction(node));
  const type = holder && (isFunction(holder) ? returnTypeOf(holder) : holder.child("type"));
  const cast = object.file.text.slice(object.end, outermost(object).end);
  const name = holder?.child("name") ?? holder?.child("left");
  return [wrapper?.receiver?.text.slice(0, 40), name?.text, type?.text, cast].join(" ");
}
