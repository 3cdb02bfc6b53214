// Adds the definition of `read_page` to every list that holds a tool, in that tool's dialect.
import { PAGE_PARAMETER, READER_TOOL, Refusal, type Writer } from "../../handler";
import { follow } from "../../project/follow";
import { readsElsewhere, topNameOf } from "../../routes/far-uses";
import { bindingOf } from "../../syntax/bindings";
import { resolve, stringValue } from "../../syntax/constants";
import { addItem, hang, insert, startsLine, styleOf, within, type Edit } from "../../syntax/edits";
import { asCall, elementsOf, entriesOf, entryValue, outermost, type Entry } from "../../syntax/expressions";
import type { Node } from "../../syntax/tree";
import { keyAbove, SCHEMA_KEYS, type ToolDefinition } from "./definitions";
import { assignedTo } from "./journey";

/** Another tool of the reader's name is refused. `isDispatched`: the dispatch knows that name. */
export function requireReaderName(definitions: ToolDefinition[], isDispatched: boolean): void {
  const reader = definitions.find(({ tool }) => tool === READER_TOOL);
  const isForeign = reader
    ? !entryValue(reader.node, "description")?.text.includes("READ_PAGE")
    : isDispatched;
  if (isForeign) throw new Refusal(`another tool is already named ${READER_TOOL}`);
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
  const readers = all.filter(({ tool }) => tool === READER_TOOL).flatMap(({ node }) => listingsOf(node, []));
  return listings.flatMap(({ list, wrappers }) => {
    if (readers.some((reader) => reader.list === list)) return [];
    if (isFiltered(list)) throw new Refusal(`its list of tools is filtered, which could drop ${READER_TOOL}`);
    if (!definition.schema) throw new Refusal("its definition does not show how a schema is written there");
    if (!entryValue(definition.node, "description")) throw new Refusal("its definition has no description");
    const isInline = !list.children.some(startsLine) && !list.text.includes("\n");
    const write = (inner: string, model: Node): string => {
      const fields = (entriesOf(model) ?? []).flatMap((entry): Array<[string, string]> => {
        const isInner =
          entry.key === "function" && model !== definition.node && entry.value !== definition.carried;
        const value = isInner
          ? inner
          : entry.value === definition.carried && run
            ? run
            : readerField(entry, writer, isInline);
        return value === undefined || !entry.key ? [] : [[entry.key, value]];
      });
      return record(model, fields, !isInline && model.text.includes("\n"));
    };
    return within(list.file, addItem(list, [definition.node, ...wrappers].reduce(write, "")));
  });
}

const MCP_2 = "@modelcontextprotocol/server";

/**
 * In a list whose type is inferred, TypeScript adds one tool's parameters to the others as `undefined`, which
 * MCP 2's type of a schema refuses. So a list that is to hold several tools is given its type.
 */
export function typeMcpLists({ node }: ToolDefinition, toolsAdded: number): Edit[] {
  const { language, text } = node.file;
  if (language !== "typescript" || (!text.includes(`${MCP_2}"`) && !text.includes(`${MCP_2}'`))) return [];
  if (!entryValue(node, "inputSchema")) return [];
  const isInferred = (list: Node): boolean => outermost(list) === list && !list.parent?.child("type");
  return listingsOf(node, [])
    .filter(({ list }) => isInferred(list) && (elementsOf(list)?.length ?? 0) + toolsAdded > 1)
    .flatMap(({ list }) =>
      within(list.file, [insert(list.end, ` as Array<import(${styleOf(node.file).quote(MCP_2)}).Tool>`)]),
    );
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

/** Also as a part of a longer list, and in another file. */
function isFiltered(list: Node): boolean {
  const variable = assignedTo(outermost(list));
  const far = topNameOf(list) && variable ? (readsElsewhere(variable) ?? []) : [];
  return [outermost(list), ...((variable && bindingOf(variable)?.references) ?? []), ...far].some(
    ({ parent }) =>
      (parent?.is("spread_element", "list_splat") &&
        parent.parent &&
        !parent.parent.contains(list) &&
        isFiltered(parent.parent)) ||
      parent?.child("property")?.text === "filter" ||
      (parent?.is("for_in_clause") &&
        parent.parent?.is("list_comprehension") &&
        parent.parent.children.some((it) => it.is("if_clause"))),
  );
}

/** Fields that every provider lets a tool leave out. */
const OPTIONAL =
  /^(title|annotations|output_?schema|cache_control|input_examples|defer_loading|_?meta|icons|response|behavior)$/i;

/** The reader's value for a field of another tool's definition. Undefined leaves the field out. */
function readerField({ key = "...", value }: Entry, writer: Writer, isInline: boolean): string | undefined {
  if (key === "name") return styleOf(value.file).quote(READER_TOOL);
  if (key === "description") return writer.helper("READ_PAGE", value.file);
  if (key === "type" || key === "strict") return value.text;
  if (SCHEMA_KEYS.includes(key)) return schemaLike(value, isInline);
  if (OPTIONAL.test(key)) return undefined;
  throw new Refusal(`the tools in its list have a field, ${key}, that ${READER_TOOL} has no value for`);
}

/** `model` is an object, a dictionary or a call, and lends its brackets and its way of writing keys. */
function record(model: Node, fields: Array<[string, string]>, isTall: boolean): string {
  const call = asCall(model);
  const { file } = model;
  const { quote, indent } = styleOf(file);
  const isQuoted = file.dialect.quotesKeys || /^\{\s*["']/.test(model.text);
  const items = fields.map(([key, value]) =>
    call ? `${key}=${value}` : `${isQuoted ? quote(key) : key}: ${value}`,
  );
  const [open, close] = call ? [`${call.callee.text}(`, ")"] : ["{", "}"];
  const { padding } = file.dialect;
  if (!isTall) return open + padding + items.join(", ") + padding + close;
  const comma = /,\s*[)}]$/.test(model.text) ? "," : "";
  return `${open}${hang(`\n${items.join(",\n")}`, indent)}${comma}\n${close}`;
}

function schemaLike(schema: Node, isInline: boolean): string {
  const { file } = schema;
  const { quote } = styleOf(file);
  const resolved = resolve(schema);
  const type = entryValue(resolved, "type", "type_");
  const declared = follow(schema);
  const isPlain = stringValue(entryValue(declared, "type") ?? declared) === "object" && !asCall(declared);
  if (!type && !isPlain && !/json_?schema|\.schema\(/i.test(declared.text))
    throw new Refusal("the schemas in its list are not written as JSON Schema");
  const isWidened = !type && file.language === "typescript";
  const objectType = type?.text ?? `${quote("object")}${isWidened ? " as const" : ""}`;
  const stringType = objectType.replace("object", "string").replace("OBJECT", "STRING");
  if (stringType === objectType) throw new Refusal("the schemas in its list are not written as JSON Schema");
  const model = type ? resolved : file.root;
  const typeKey = entryValue(resolved, "type_") ? "type_" : "type";
  const property = record(model, [[typeKey, stringType]], false);
  const closed = entryValue(declared, "additionalProperties");
  const fields: Array<[string, string]> = [
    [typeKey, objectType],
    ["properties", record(asCall(model) ? file.root : model, [[PAGE_PARAMETER, property]], false)],
    ["required", `[${quote(PAGE_PARAMETER)}]`],
  ];
  if (closed) fields.push(["additionalProperties", closed.text]);
  return record(model, fields, !isInline && (type ? resolved.text.includes("\n") : false));
}
