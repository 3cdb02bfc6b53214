// Joins a tool's code with its definition.
import {
  PAGE_PARAMETER,
  Refusal,
  type Body,
  type Handler,
  type ResultShape,
  type Writer,
} from "../../handler";
import { outputSchemaIn } from "../../routes/output-schema";
import { addPageProperty } from "../../routes/schema";
import { isPrivate, requireFreeName } from "../../routes/uses";
import { resolve } from "../../syntax/constants";
import { addItem, styleOf, within, type Edit } from "../../syntax/edits";
import { asCall, elementsOf, entriesOf, entryValue } from "../../syntax/expressions";
import type { Node } from "../../syntax/tree";
import { resultsBehind } from "../body";
import { declaresEffects, type ToolDefinition } from "./definitions";
import { isCut, journeyOf } from "./journey";
import { callHandlersIn } from "./mcp";
import { listReader, requireReaderName, typeMcpLists } from "./reader-definition";

/** A tool's code, however the dispatch gets there. */
export interface Dispatched {
  tool: string;
  anchor: Node;
  extent: Node;
  body: Body;
  /** Where its result sets out for the model: the results themselves, or the dispatch's call. */
  exits: Node[];
  /** Refuses what neither route can do. Runs once the cuts are gone. */
  check?(definitions: ToolDefinition[]): void;
  /** Answers `page_ref`. */
  guard(writer: Writer): Edit[];
  /** The dispatch already knows the name `read_page`. */
  hasReader: boolean;
  /** Leads `read_page` to the helper: by edits, or by the function that its definition is to carry. */
  route(writer: Writer): { edits: Edit[]; run?: string };
}

export function toHandler(found: Dispatched, definitions: ToolDefinition[]): Handler {
  const { tool, anchor, extent } = found;
  const { file } = anchor;
  const own = definitions.filter((definition) => definition.tool === tool);
  const journeys = found.exits.flatMap((exit) => journeyOf(exit) ?? []);
  const afterwards = [...new Set(journeys.flatMap((journey) => journey.afterwards))];
  const cut = afterwards.find(isCut);
  const obstacle =
    cut &&
    `line ${file.lineAt(cut.start)} cuts every tool's result after the dispatch, and would cut a page too`;
  const body: Body =
    found.body.kind === "own"
      ? { ...found.body, afterwards, obstacle: found.body.obstacle ?? obstacle }
      : found.body;
  const isServer =
    callHandlersIn(file).length > 0 ||
    /@modelcontextprotocol\/\S*(server|types)|from mcp\.(server|types)/.test(file.text);
  const results = body.kind === "own" ? body.results : [];
  const followed = journeys[0]?.shape ?? "own";
  const assertDefined = (): void => {
    if (own.length === 0) throw new Refusal("its definition is not written out in this file");
    found.check?.(own);
  };
  return {
    tool,
    framework: isServer ? "mcp-low-level" : "plain",
    anchor,
    extent,
    body,
    shape: shapeOf(followed === "own" ? resultsBehind(body) : results, followed),
    hasOutputSchema: own.some(({ node }) => entryValue(node, "outputSchema", "output_schema")),
    outputSchema: outputSchemaIn(...own.map(({ node }) => node)),
    escapesAscii: journeys.some((journey) => journey.escapesAscii),
    isGated: own.some(declaresEffects),
    acceptPageRef(writer) {
      assertDefined();
      const properties = own.flatMap(({ schema, node }) => {
        if (!schema) throw new Refusal("its definition has no schema to add page_ref to");
        if (asCall(resolve(schema))?.name === "Schema")
          return within(schema.file, addGeminiProperty(schema, writer));
        // OpenAI's helpers make every schema strict.
        const isStrict =
          /^zod\w*Function$/.test(asCall(node.parent?.parent ?? node)?.name ?? "") || undefined;
        return addPageProperty(schema, writer, isStrict);
      });
      return [...properties, ...own.flatMap((it) => typeMcpLists(it, 0)), ...found.guard(writer)];
    },
    addReader(writer) {
      assertDefined();
      requireReaderName(definitions, found.hasReader);
      const { edits, run } = found.hasReader ? { edits: [], run: undefined } : found.route(writer);
      const listed = own.flatMap((it) => [
        ...listReader(it, definitions, writer, run),
        ...typeMcpLists(it, 1),
      ]);
      return [...listed, ...edits];
    },
  };
}

/** For `types.Schema(type="OBJECT", properties={…})`. */
function addGeminiProperty(schema: Node, writer: Writer): Edit[] {
  const node = resolve(schema);
  const properties = entryValue(node, "properties");
  const type = entriesOf(node)?.find(({ key }) => key === "type" || key === "type_");
  if (!isPrivate(schema) || !properties?.is("dictionary") || !type)
    throw new Refusal("its schema is shared, or is built at run time");
  requireFreeName(node);
  const stringType = type.node.text.replace("OBJECT", "STRING").replace("object", "string");
  const property = `${asCall(node)?.callee.text ?? ""}(${stringType}, description=${writer.helper("PAGE_REF", node.file)})`;
  return addItem(properties, `${styleOf(node.file).quote(PAGE_PARAMETER)}: ${property}`);
}

/** What the results look like decides between MCP's two shapes, and where they cannot be followed. */
export function shapeOf(results: Node[], followed: ResultShape | undefined): ResultShape {
  if (followed === "json" || followed === "text") return followed;
  const values = results.map((result) => resolve(result));
  const isBlocks = (node: Node | undefined): boolean => {
    const [first] = (node && elementsOf(resolve(node))) ?? [];
    return (
      first !== undefined &&
      entryValue(first, "type") !== undefined &&
      entryValue(first, "text") !== undefined
    );
  };
  if (
    values.some((value) => asCall(value)?.name === "CallToolResult" || isBlocks(entryValue(value, "content")))
  )
    return "envelope";
  return values.some(isBlocks) ? "blocks" : (followed ?? "own");
}
