// Adds the definition of `read_page` to every list that holds a tool, in that tool's dialect.
import { PAGE_PARAMETER, READER_TOOL, Refusal, type Writer } from "../../handler";
import { bindingOf } from "../../syntax/bindings";
import { resolve } from "../../syntax/constants";
import { addItem, hang, styleOf, type Edit } from "../../syntax/edits";
import { asCall, entriesOf, entryValue, outermost, type Entry } from "../../syntax/expressions";
import type { Node } from "../../syntax/tree";
import { keyAbove, SCHEMA_KEYS, type ToolDefinition } from "./definitions";
import { assignedTo } from "./journey";

/** Whether our reader is defined already. Another tool of that name is refused. */
export function hasReader(definitions: ToolDefinition[]): boolean {
  const reader = definitions.find(({ tool }) => tool === READER_TOOL);
  if (reader && !entryValue(reader.node, "description")?.text.includes("READ_PAGE"))
    throw new Refusal(`another tool is already named ${READER_TOOL}`);
  return reader !== undefined;
}

/** `run` is the reader's function, for a list whose definitions carry theirs. */
export function listReader(
  definition: ToolDefinition,
  all: ToolDefinition[],
  writer: Writer,
  run?: string,
): Edit[] {
  const listings = listingsOf(definition.node, []);
  if (listings.length === 0) throw new Refusal("its list of tools is not written out in this file");
  return listings.flatMap(({ list, wrappers }) => {
    if (isFiltered(list)) throw new Refusal(`its list of tools is filtered, which could drop ${READER_TOOL}`);
    const model = [definition, ...all.filter(({ node }) => list.contains(node))].find(({ schema }) => schema);
    if (!model) throw new Refusal("no tool in its list shows how a schema is written there");
    const text = wrappers.reduce(
      (inner, wrapper) =>
        like(wrapper, ({ key, value }) =>
          key === "function" ? inner : key === "type" ? value.text : undefined,
        ),
      readerLike(model, writer, run),
    );
    return addItem(list, text);
  });
}

/** The lists that hold a definition, directly or by name, and the `{type: "function"}` objects on the way. */
function listingsOf(node: Node, wrappers: Node[], steps = 4): Array<{ list: Node; wrappers: Node[] }> {
  const outer = outermost(node);
  const { parent } = outer;
  if (!parent || steps === 0) return [];
  if (parent.is("array", "list")) return [{ list: parent, wrappers }];
  const wrapper = parent.is("pair") ? parent.parent : parent.parent?.parent;
  if (wrapper && keyAbove(outer) === "function")
    return listingsOf(wrapper, [...wrappers, wrapper], steps - 1);
  const variable = assignedTo(outer);
  return (
    (variable && bindingOf(variable)?.references.flatMap((read) => listingsOf(read, wrappers, steps - 1))) ??
    []
  );
}

function isFiltered(list: Node): boolean {
  const variable = assignedTo(outermost(list));
  return [outermost(list), ...((variable && bindingOf(variable)?.references) ?? [])].some(
    ({ parent }) =>
      parent?.child("property")?.text === "filter" ||
      (parent?.is("for_in_clause") &&
        parent.parent?.is("list_comprehension") &&
        parent.parent.children.some((it) => it.is("if_clause"))),
  );
}

/** Fields that every provider lets a tool leave out. */
const OPTIONAL =
  /^(title|annotations|output_?schema|cache_control|input_examples|defer_loading|_?meta|icons|response|behavior)$/i;

function readerLike({ node, carried }: ToolDefinition, writer: Writer, run: string | undefined): string {
  if (!entryValue(node, "description")) throw new Refusal("the tools in its list have no descriptions");
  return like(node, ({ key = "...", value }) => {
    if (key === "name") return styleOf(node.file).quote(READER_TOOL);
    if (key === "description") return writer.helper("READ_PAGE");
    if (key === "type" || key === "strict") return value.text;
    if (SCHEMA_KEYS.includes(key)) return schemaLike(value);
    if (value === carried && run) return run;
    if (OPTIONAL.test(key)) return undefined;
    throw new Refusal(`the tools in its list have a field, ${key}, that ${READER_TOOL} has no value for`);
  });
}

/** An object, dictionary or call written as `model` is, with new values. Undefined leaves a field out. */
function like(model: Node, valueOf: (entry: Entry) => string | undefined): string {
  const fields = (entriesOf(model) ?? []).flatMap((entry): Array<[string, string]> => {
    const value = valueOf(entry);
    return value === undefined || !entry.key ? [] : [[entry.key, value]];
  });
  return record(model, fields, model.text.includes("\n"));
}

/** `model` is an object, a dictionary or a call, and lends its brackets and its way of writing keys. */
function record(
  model: Node,
  fields: Array<[string, string]>,
  isTall: boolean,
  asCallOf = asCall(model),
): string {
  const { file } = model;
  const { quote, indent } = styleOf(file);
  const isQuoted = file.isPython || /^\{\s*["']/.test(model.text);
  const items = fields.map(([key, value]) =>
    asCallOf ? `${key}=${value}` : `${isQuoted ? quote(key) : key}: ${value}`,
  );
  const [open, close] = asCallOf ? [`${asCallOf.callee.text}(`, ")"] : ["{", "}"];
  const padding = file.isPython ? "" : " ";
  if (!isTall) return open + padding + items.join(", ") + padding + close;
  const comma = /,\s*[)}]$/.test(model.text) ? "," : "";
  return `${open}${hang(`\n${items.join(",\n")}`, indent)}${comma}\n${close}`;
}

function schemaLike(schema: Node): string {
  const { file } = schema;
  const { quote } = styleOf(file);
  const resolved = resolve(schema);
  const type = entryValue(resolved, "type", "type_");
  if (!type && !/json_?schema|\.schema\(/i.test(resolved.text))
    throw new Refusal("the schemas in its list are not written as JSON Schema");
  const isWidened = !type && file.language === "typescript";
  const objectType = type?.text ?? `${quote("object")}${isWidened ? " as const" : ""}`;
  const stringType = objectType.replace("object", "string").replace("OBJECT", "STRING");
  if (stringType === objectType) throw new Refusal("the schemas in its list are not written as JSON Schema");
  const model = type ? resolved : file.root;
  const typeKey = entryValue(resolved, "type_") ? "type_" : "type";
  const property = record(model, [[typeKey, stringType]], false);
  const closed = entryValue(resolved, "additionalProperties");
  const fields: Array<[string, string]> = [
    [typeKey, objectType],
    ["properties", record(asCall(model) ? file.root : model, [[PAGE_PARAMETER, property]], false)],
    ["required", `[${quote(PAGE_PARAMETER)}]`],
  ];
  if (closed) fields.push(["additionalProperties", closed.text]);
  return record(model, fields, schema.parent?.parent?.text.includes("\n") === true);
}
