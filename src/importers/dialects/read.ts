// Reads requests and responses in any dialect. The shape of each value decides which, so a thread may mix them.
import { createParser } from "eventsource-parser";
import type { Piece } from "../../model/piece";
import { asObject, asObjects, asString, asText, isObject, parseJson, type JsonObject } from "../json";
import { anthropic } from "./anthropic";
import { blocksOf, contentPieces, readBlock, unknownContent } from "./content";
import type { Dialect, Message, Reply } from "./dialect";
import { field, gemini } from "./gemini";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";

/** Anthropic is last, since it takes any message with a role. */
const DIALECTS = [gemini, openAiResponses, openAiChat, anthropic];

function firstReading<T>(read: (dialect: Dialect) => T | undefined): T | undefined {
  for (const dialect of DIALECTS) {
    const reading = read(dialect);
    if (reading) return reading;
  }
  return undefined;
}

export function readMessage(message: JsonObject): Message | undefined {
  return firstReading((dialect) => dialect.readMessage(message));
}

/** A response body: an object, a list of stream events, or the text of either. */
export function readReply(body: unknown): Reply | undefined {
  const value = typeof body === "string" ? (parseJson(body) ?? parseEvents(body)) : body;
  if (isObject(value)) return value.error ? undefined : firstReading((dialect) => dialect.readReply(value));
  const events = asObjects(value);
  if (events.some(({ type, error }) => Boolean(error) || type === "response.failed")) return undefined;
  return firstReading((dialect) => dialect.readStream(events));
}

export function parseEvents(stream: string): unknown[] {
  const events: unknown[] = [];
  createParser({ onEvent: ({ data }) => events.push(parseJson(data)) }).feed(`${stream}\n\n`);
  return events;
}

export interface Request {
  model: string | null;
  /** Tool definitions, then the system prompt. */
  setup: Piece[];
  /** Each message beside the object it was read from. */
  history: Array<Message & { raw: JsonObject }>;
}

/** The request's messages, under whichever name its dialect gives them. */
export function historyOf(request: JsonObject): JsonObject[] | undefined {
  const history = request.messages ?? request.contents ?? request.input ?? request.data;
  if (typeof history === "string") return [{ role: "user", content: history }];
  return Array.isArray(history) ? asObjects(history) : undefined;
}

export function readRequest(request: JsonObject): Request {
  const settings = { ...asObject(request.config), ...request };
  const system = settings.system ?? settings.instructions ?? field(settings, "systemInstruction");
  return {
    model: asString(request.model) ?? null,
    setup: [
      ...asObjects(settings.tools ?? settings.functions).flatMap(definitionPieces),
      ...(gemini.readMessage({ ...asObject(system), role: "system" })?.pieces ??
        blocksOf(system).flatMap((block) => contentPieces("system", readBlock(block)))),
    ],
    history: (historyOf(request) ?? []).map((raw) => ({
      raw,
      ...(readMessage(raw) ?? { fromModel: false, pieces: [{ kind: "injected", ...unknownContent(raw) }] }),
    })),
  };
}

function definitionPieces(tool: JsonObject): Piece[] {
  const declarations = field(tool, "functionDeclarations");
  if (Array.isArray(declarations)) return asObjects(declarations).flatMap(definitionPieces);
  const definition = isObject(tool.function) ? tool.function : tool;
  return [
    {
      kind: "tools",
      label: asText(definition.name ?? definition.type ?? Object.keys(definition)[0]),
      text: JSON.stringify({ ...definition, cache_control: undefined, defer_loading: undefined }),
      deferred: tool.defer_loading === true,
    },
  ];
}
