import { unescape } from "node:querystring";
import type { Piece } from "../../model/piece";
import { unclearedTools } from "../dialects/anthropic";
import type { Reply } from "../dialects/dialect";
import { historyOf, readReply, readRequest } from "../dialects/read";
import { asObject, asString, asText, parseJson, type JsonObject } from "../json";

/** One request and what came back. */
export interface Exchange<P extends Piece = Piece> {
  model: string | null;
  /** Set when the request holds only what is new since that response. */
  previousResponseId: string | null;
  /** A thread that Anthropic holds goes on with its system prompt and tools. OpenAI forgets them. */
  keepsSetup: boolean;
  /** In milliseconds since 1970, where the file has them. */
  startedAt?: number | null;
  endedAt?: number | null;
  unclearedTools?: string[];
  setup: P[];
  history: P[];
  reply: (Omit<Reply, "pieces"> & { pieces: P[] }) | "failed" | "awaited";
}

/** Endpoints that take a request like a model call's and run no model. */
const NOT_A_CALL =
  /(\/count_tokens|:countTokens|\/input_tokens|\/embeddings|\/moderations|\/compact)\/?(\?|$)/;

function requestBody({ request }: JsonObject): JsonObject {
  return asObject(typeof request === "string" ? parseJson(request) : request);
}

export function isExchange(record: JsonObject): boolean {
  return historyOf(requestBody(record)) !== undefined;
}

export function isModelCall(url: string, body: JsonObject): boolean {
  return historyOf(body) !== undefined && !NOT_A_CALL.test(url);
}

/** Undefined for traffic that is not a model call. */
export function readExchange(record: JsonObject): Exchange | undefined {
  const url = asText(record.url);
  const body = requestBody(record);
  if (!isModelCall(url, body)) return undefined;
  const { model, setup, history } = readRequest(body);
  const previousMessageId = asString(asObject(body.thread).previous_message_id);
  const response = record.sse ?? record.response ?? null;
  const reply = response === null && !record.error ? "awaited" : (readReply(response) ?? "failed");
  return {
    model: (typeof reply === "object" ? reply.model : null) ?? model ?? modelInPath(url),
    previousResponseId: asString(body.previous_response_id) ?? previousMessageId ?? null,
    keepsSetup: previousMessageId !== undefined && setup.length === 0,
    unclearedTools: unclearedTools(body),
    setup,
    history: history.flatMap((message) => message.pieces),
    reply,
  };
}

/** Gemini and Bedrock name the model there, Bedrock perhaps by an ARN that ends in its id. */
function modelInPath(url: string): string | null {
  const [, gemini, bedrock] = /\/models\/([^/:]+):|\/model\/([^?]+)\/(?:converse|invoke)/.exec(url) ?? [];
  return gemini ?? (bedrock && unescape(bedrock).split("/").at(-1)) ?? null;
}

export function mapPieces<P extends Piece>(exchange: Exchange, map: (piece: Piece) => P): Exchange<P> {
  const { reply } = exchange;
  return {
    ...exchange,
    setup: exchange.setup.map(map),
    history: exchange.history.map(map),
    reply: typeof reply === "object" ? { ...reply, pieces: reply.pieces.map(map) } : reply,
  };
}

export function piecesOf({ setup, history, reply }: Exchange): Piece[] {
  return [...setup, ...history, ...(typeof reply === "object" ? reply.pieces : [])];
}
