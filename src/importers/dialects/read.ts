// Reads requests and responses in any dialect. The shape of each value decides which, so a thread may mix them.
import { createParser } from "eventsource-parser";
import type { Api, Piece } from "../../model/piece";
import { asObject, asObjects, asString, asText, isObject, parseJson, type JsonObject } from "../json";
import { readAiSdkMessage } from "./ai-sdk";
import { anthropic } from "./anthropic";
import { bedrock, converseTools, typedBlocks } from "./bedrock";
import { blocksOf, contentPieces, kindOfRole, readBlock, unknownContent } from "./content";
import { definitionPieces } from "./definitions";
import type { Dialect, Message, Reply } from "./dialect";
import { field, gemini } from "./gemini";
import { readLangChainMessage } from "./langchain";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";

/** Anthropic is last, since it takes any message with a role. */
const DIALECTS = [gemini, openAiResponses, bedrock, openAiChat, anthropic];

function firstReading<T>(read: (dialect: Dialect) => T | undefined): T | undefined {
  for (const dialect of DIALECTS) {
    const reading = read(dialect);
    if (reading) return reading;
  }
  return undefined;
}

/** Frameworks come first, since their messages also fit a provider's. One of theirs may hold several. */
function readMessages(raw: JsonObject): Message[] | undefined {
  const aiSdk = readAiSdkMessage(raw);
  if (aiSdk) return aiSdk;
  const message = readLangChainMessage(raw) ?? firstReading((dialect) => dialect.readMessage(raw));
  return message && [message];
}

export function readMessage(raw: JsonObject): Message | undefined {
  const messages = readMessages(raw);
  return (
    messages && {
      fromModel: messages.some(({ fromModel }) => fromModel),
      pieces: messages.flatMap(({ pieces }) => pieces),
    }
  );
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
  /** Each message beside the object it was read from, and the reply's details where a framework kept them. */
  history: Array<Message & { raw: JsonObject; reply?: Reply }>;
}

/** The request's messages, under whichever name its dialect gives them. */
export function historyOf(request: JsonObject): JsonObject[] | undefined {
  // LangGraph keeps a saved state under `values`.
  const history =
    request.messages ??
    request.contents ??
    request.input ??
    request.data ??
    asObject(request.values).messages;
  if (typeof history === "string") return [{ role: "user", content: history }];
  return Array.isArray(history) ? asObjects(history) : undefined;
}

export function readRequest(request: JsonObject): Request {
  const settings = { ...asObject(request.config), ...request };
  const system = settings.system ?? settings.instructions ?? field(settings, "systemInstruction");
  return {
    model: asString(request.model ?? request.modelId) ?? null,
    setup: [
      ...asObjects(settings.tools ?? settings.functions ?? converseTools(settings)).flatMap(definitionPieces),
      ...(gemini.readMessage({ ...asObject(system), role: "system" })?.pieces ??
        blocksOf(typedBlocks(system)).flatMap((block) => contentPieces("system", readBlock(block)))),
    ],
    history: (historyOf(request) ?? []).flatMap((raw, position) =>
      (readMessages(raw) ?? [unknownMessage(raw)]).map((message) => ({
        raw,
        ...message,
        ...(position === 0 && {
          pieces: message.pieces.map((piece) => ({ api: apiOfRequest(request, raw), ...piece })),
        }),
      })),
    ),
  };
}

/** Plain messages fit several APIs, so a history with no calls is told by what is around it. */
function apiOfRequest({ input, messages, model }: JsonObject, first: JsonObject): Api | undefined {
  if (input && !messages) return "openai-responses";
  const isChat = kindOfRole(first.role) === "system" || (messages && /^(gpt-|o\d)/.test(asText(model)));
  return isChat ? "openai-chat" : undefined;
}

function unknownMessage(raw: JsonObject): Message {
  return { fromModel: false, pieces: [{ kind: "injected", ...unknownContent(raw) }] };
}
