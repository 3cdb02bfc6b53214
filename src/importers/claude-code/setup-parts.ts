// The system prompt and the tool definitions, which newer logs hold in up to three kinds of record.
import type { Piece } from "../../model/piece";
import { blocksOf, contentPieces } from "../dialects/content";
import { definitionPieces } from "../dialects/definitions";
import { asObject, asObjects, asText, type JsonObject } from "../json";

export type SetupPart = [name: "tools" | "deferred" | "opening" | "system", pieces: Piece[]];

/** The model reads neither the header that is for billing nor the mark of where caching stops. */
const UNREAD = /^(x-anthropic-billing-header:|__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__$)/;
const MAX_OPENING_LENGTH = 200;

/** The parts that a record states, in one form whichever record it is. It says nothing of the others. */
export function setupParts(record: JsonObject): SetupPart[] {
  if (record.type === "api-request-shape") {
    const { system, tools } = asObject(record.shape);
    const texts = textsOf(system);
    const opening = (texts[0]?.length ?? 0) < MAX_OPENING_LENGTH && texts.length > 1 ? texts.shift() : "";
    return [toolsPart("tools", tools), textPart("opening", [opening ?? ""]), textPart("system", texts)];
  }
  const { type, entries, tools, cliPrefix, systemPrompt } = asObject(record.attachment);
  if (type === "deferred_tools_record") return [toolsPart("deferred", entries)];
  if (type !== "prompt_snapshot") return [];
  return [
    ...(tools ? [toolsPart("tools", asObjects(tools).map(sentDefinition))] : []),
    ...(cliPrefix ? [textPart("opening", textsOf(cliPrefix))] : []),
    ...(systemPrompt ? [textPart("system", textsOf(systemPrompt))] : []),
  ];
}

function textsOf(system: unknown): string[] {
  return blocksOf(system)
    .map(({ text }) => asText(text))
    .filter((text) => !UNREAD.test(text));
}

function textPart(name: SetupPart[0], texts: string[]): SetupPart {
  return [name, contentPieces("system", { text: texts.join("\n\n") })];
}

function toolsPart(name: SetupPart[0], tools: unknown): SetupPart {
  const pieces = asObjects(tools)
    .filter((tool) => tool.name !== "DeferredToolPlaceholder")
    .flatMap(definitionPieces);
  return [name, name === "deferred" ? pieces.map((piece) => ({ ...piece, deferred: true })) : pieces];
}

/** A snapshot's `schema` is the whole definition, or only that of its input. */
function sentDefinition({ schema, ...tool }: JsonObject): JsonObject {
  if (schema === undefined) return tool;
  return typeof asObject(schema).name === "string" ? asObject(schema) : { ...tool, input_schema: schema };
}
