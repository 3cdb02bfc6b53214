// Dictionaries from a tool's name to its function.
import { followText } from "../../project/follow";
import { bindingOf } from "../../syntax/bindings";
import { resolve, resolveFunction } from "../../syntax/constants";
import { asCall, elementsOf, entriesOf, outermost } from "../../syntax/expressions";
import { parametersOf } from "../../syntax/functions";
import type { Node, SourceFile } from "../../syntax/tree";
import { holdsArguments } from "./arguments";
import { keyAbove, mayBeFunction } from "./definitions";
import { assignedTo } from "./journey";

export interface Row {
  tool: string;
  node: Node;
  key: Node;
  value: Node;
}

export interface Table {
  /** The object or dictionary, or the array that a Map is made from. */
  node: Node;
  /** What it is stored under. */
  name: string;
  rows: Row[];
  /** Where a function taken from it is called. */
  calls: Node[];
}

/** The tables with a wanted key, and those whose own name says that they hold tools. */
export function tablesIn(file: SourceFile, tools: Set<string>): Table[] {
  const maps = file.nodesOfType("new_expression").filter((node) => asCall(node)?.name === "Map");
  return [...file.nodesOfType("object", "dictionary"), ...maps].flatMap((holder) => {
    const outer = outermost(holder);
    const name = (outer.parent?.child("left") ?? outer.parent?.child("name"))?.text ?? keyAbove(outer) ?? "";
    const node = asCall(holder)?.args[0] ?? holder;
    const holdsTuples =
      /^tools$/i.test(name) && entriesOf(node)?.every(({ value }) => functionInTuple(value)) === true;
    const isNamed = holdsTuples || TABLE_NAME.test(name);
    if (!isNamed && tools.size === 0) return [];
    const all = rowsOf(node);
    if (!isNamed && !all.some(({ tool }) => tools.has(tool))) return [];
    const rows = all.filter(({ value }) => mayBeFunction(value));
    if (rows.length === 0 || rows.length < all.length) return [];
    const calls = callsThrough(holder);
    const isTable = rows.some(({ tool }) => tools.has(tool))
      ? calls.length > 0 || /tool|func|handler|dispatch|registry|impl|action/i.test(name)
      : calls.length > 0 || holdsTuples;
    return isTable ? { node, name, rows, calls } : [];
  });
}

const TABLE_NAME =
  /tools?_?(handlers?|map(ping)?|func(tion)?s|registry|dispatch|impl|executors)|available_?(functions|tools)/i;

function rowsOf(table: Node): Row[] {
  const pairs = elementsOf(table)?.map((node) => ({ node, key: node.children[0], value: node.children[1] }));
  if (pairs) {
    return pairs.flatMap(({ node, key, value }) => {
      const tool = key && followText(key);
      return tool && value ? { tool, node, key, value } : [];
    });
  }
  return (entriesOf(table) ?? []).flatMap(({ node, key, computedKey, value }) => {
    const tool = key ?? (computedKey && followText(computedKey));
    return tool
      ? {
          tool,
          node,
          key: node.child("key") ?? node.child("name") ?? node,
          value: functionInTuple(value) ?? value,
        }
      : [];
  });
}

/** A row may be `(description, parameters, function)`. */
function functionInTuple(value: Node): Node | undefined {
  const [only, another] = elementsOf(value)?.filter((element) => resolveFunction(element)) ?? [];
  return another ? undefined : only;
}

/** `table[name](…)`, or the same through `.get` and a variable. */
function callsThrough(table: Node): Node[] {
  const lookups = table.file.nodesOfType("subscript", "subscript_expression", "call", "call_expression");
  return lookups.flatMap((node) => {
    const call = asCall(node);
    const object = call
      ? call.name === "get" && call.receiver
      : (node.child("object") ?? node.child("value"));
    return object && resolve(object) === table ? callsOfValue(node) : [];
  });
}

/** The calls of the function that an expression gives. */
export function callsOfValue(expression: Node): Node[] {
  const node = outermost(expression);
  if (node.field === "function" && node.parent) return [node.parent];
  const variable = assignedTo(node) ?? (node.parent?.is("named_expression") && node.parent.child("name"));
  const reads = variable ? (bindingOf(variable)?.references ?? []) : [];
  return reads.map(outermost).flatMap((read) => (read.field === "function" && read.parent) || []);
}

/** How the model's arguments reach a function: as Python keywords, or as one object. */
export function conventionOf(calls: Node[]): "keywords" | "object" | undefined {
  const conventions = new Set(
    calls.map((node) => {
      const { args = [], keywords = [] } = asCall(node) ?? {};
      const splat = keywords.find((entry) => entry.node.is("dictionary_splat"));
      const passed = splat?.value ?? args[0];
      return passed && (holdsArguments(passed) || (splat && isParsedByName(passed)))
        ? splat
          ? "keywords"
          : "object"
        : undefined;
    }),
  );
  return conventions.size === 1 ? [...conventions][0] : undefined;
}

/** `args = parse_arguments(raw)`, however that function does it. */
function isParsedByName(name: Node): boolean {
  return /(parse|load|decode)\w*(args|arguments)$/i.test(asCall(resolve(name))?.name ?? "");
}

/** The same, for a function whose caller is out of sight and whose parameters leave no doubt. */
export function conventionOfParameters(fn: Node): "keywords" | "object" | undefined {
  const [first, second] = parametersOf(fn);
  if (first?.gathers === "keywords") return "keywords";
  if (!first || first.gathers || (second && fn.file.dialect.takesKeywords)) return undefined;
  return first.pattern.is("object_pattern") || /^(args|arguments|input|params)$/.test(first.pattern.text)
    ? "object"
    : undefined;
}
