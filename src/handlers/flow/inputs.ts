// What a tool's declaration says about the way that the model calls it.
import type { Handler } from "../handler";
import { follow } from "../project/follow";
import { asCall, entriesOf, entryValue, isName } from "../syntax/expressions";
import { isFunction } from "../syntax/functions";
import { perNode, type Node } from "../syntax/tree";
import { wordsOf } from "./calls";
import { comesFromCaller, ingredientsOf, type Frame } from "./frames";

/** Undefined where an expression is traced apart from its tool. */
export type Declared = Pick<Handler, "tool" | "extent" | "isGated"> | undefined;

export const isReadOnly = (tool: Declared): boolean =>
  /read_?only_?hint\W+true/i.test(tool?.extent.text ?? "");

const SCHEMA_NAME = /^(?!.*(output|result|response))\w*(schemas?|[a-z](Args|Params|Input))$/i;

/** A tool's own code, and the schemas that it names, wherever they are written. */
function withSchemas(node: Node, depth = 2): Node[] {
  const own = node.descendants();
  const names = depth > 0 ? own.filter((it) => isName(it) && SCHEMA_NAME.test(it.text)) : [];
  const schemas = [...new Set(names.map(schemaAt))].filter(
    (it) => !isName(it) && !isFunction(it) && !it.is("root") && !node.contains(it),
  );
  return [...own, ...schemas.flatMap((it) => withSchemas(it, depth - 1))];
}

/** `schemas.read` is one of many, and `ReadSchema.parse` uses the whole. */
function schemaAt(name: Node): Node {
  const value = follow(name);
  return name.field === "object" && name.parent && !asCall(value) ? follow(name.parent) : value;
}

/** The inputs that the model may leave out: those that then have no value, and those that have one. */
const inputsOf = perNode((extent): Record<"optional" | "defaulted", Set<string>> => {
  const [optional, defaulted] = [new Set<string>(), new Set<string>()];
  for (const node of withSchemas(extent)) {
    const name = node.child("key") ?? node.child("name") ?? node.child("left");
    const value = node.child("value") ?? node.child("right");
    if (!name || !value) continue;
    if (node.is("object_assignment_pattern")) defaulted.add(name.text);
    else if (/^["']?properties\b/.test(name.text) && node.parent) {
      // A JSON Schema often names the default only in its description.
      const required = entryValue(node.parent, "required")?.text ?? "";
      for (const { key = "", value: property } of entriesOf(value) ?? [])
        if (!required.match(/\w+/g)?.includes(key))
          (/default/i.test(property.text) ? defaulted : optional).add(key);
    } else if (node.type.endsWith("default_parameter") || (node.is("assignment") && node.child("type")))
      (/^(\w+\(\s*(default=)?)?None\b/.test(value.text) ? optional : defaulted).add(name.text);
    else if (node.is("pair") && asCall(value) && /\.(optional|nullish|default)\(/.test(value.text))
      (value.text.includes(".default(") ? defaulted : optional).add(name.text);
  }
  return { optional: new Set([...optional].filter((name) => !defaulted.has(name))), defaulted };
});

/** Whether the tool declares a limit that holds when the model passes none. */
export const hasDefault = (tool: Declared, isLimit: (name: string) => boolean): boolean =>
  tool !== undefined && [...inputsOf(tool.extent).defaulted].some(isLimit);

const namesIn = (node: Node): Node[] => node.descendants().filter(({ type }) => type.endsWith("identifier"));

/** Whether a limit holds only if the model passes it. `isLimit` picks the inputs that could be one. */
export function isLeftOpen(parts: Node[], tool: Declared, isLimit: (name: string) => boolean): boolean {
  const optional = tool && inputsOf(tool.extent).optional;
  const open = parts.flatMap(namesIn).filter(({ text }) => optional?.has(text) && isLimit(text));
  const hasFallback = (name: Node): boolean => {
    const holder = name.closest(
      (node) => !node.is("member_expression", "attribute", "arguments", "argument_list"),
    );
    return /(\?\?|\|\||\bor\b|\belse\b|\?.*:|min\(.*)\s*([1-9]|(\w+\.)?[A-Z_]{3})/s.test(holder?.text ?? "");
  };
  return open.length > 0 && !open.some(hasFallback);
}

const RANGE_INPUT =
  /\b(offset|cursor|skip)\b|^(start|from|begin|first)( (line|index|char|byte|row|page|pos)\w*)?$|^(line|char|byte) start$|\b(line|view|page) ranges?$|^(next )?page( (token|number|num|idx|index))?$|^(next|continuation) token$/;

/** The model's input that says where in this value to start, so that it can ask for what a cut leaves out. */
export function rangeInput(value: Node, frame: Frame | undefined): Node | undefined {
  for (const part of ingredientsOf(value, frame)) {
    const input = namesIn(part.node).find((name) => {
      if (name.field === "object" || !RANGE_INPUT.test(wordsOf(name.text))) return false;
      if (name.text === "page" && /playwright|puppeteer/i.test(name.file.text)) return false;
      const read = name.field === "property" || name.field === "attribute" ? name.parent : name;
      return read?.field !== "function" && comesFromCaller(read ?? name, part.frame);
    });
    if (input) return input;
  }
  return undefined;
}
