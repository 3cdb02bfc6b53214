// One prompt of the user's and the model calls that answered it, from a condensed state.
import { NO_USAGE } from "../../model/draft";
import type { TurnReport } from "../builder/thread-builder";
import { asCount } from "../figures";
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";
import { KeptPiece } from "../builder/kept-piece";

export interface Round {
  id: string;
  reply: KeptPiece[];
}

export interface Request {
  modelId: string;
  model: string | null;
  globalContext: KeptPiece[];
  prompt: KeptPiece[];
  rounds: Round[];
  /** By call id. */
  results: Map<string, KeptPiece>;
  failedCalls: Set<KeptPiece>;
  /** By the id of the last round that each stands for. */
  summaries: Map<string, KeptPiece[]>;
  /** The log has figures for the last round alone. */
  lastReport: TurnReport;
}

function piecesIn(...values: unknown[]): KeptPiece[] {
  return values.flat(2).filter((value) => value instanceof KeptPiece);
}

const metadataOf = (request: JsonObject): JsonObject => asObject(asObject(request.result).metadata);

const invocationsOf = (request: JsonObject): JsonObject[] =>
  asObjects(request.response).filter(({ toolCallId }) => toolCallId);

/** Other chat participants, and some cancelled requests, leave only what was displayed. */
export function lacksItsCalls(request: JsonObject): boolean {
  return isObject(request.result) && !metadataOf(request).toolCallRounds && invocationsOf(request).length > 0;
}

export function readRequest(request: JsonObject): Request {
  const metadata = metadataOf(request);
  const { usage, errorDetails } = asObject(request.result);
  const { code, message } = asObject(errorDetails);
  const outputWasCut = code === "length" || asText(message).includes("hit the length limit");
  const input =
    asCount(asObject(usage).promptTokens ?? metadata.promptTokens ?? request.promptTokens) || null;
  const rounds = roundsOf(request, { hasFailed: !!errorDetails && !outputWasCut, hasUsage: input !== null });
  // The request's own count adds up all of its rounds.
  const ownOutput =
    rounds.length === 1 && invocationsOf(request).length === 0 ? request.completionTokens : null;
  const output = asCount(asObject(usage).completionTokens ?? metadata.outputTokens ?? ownOutput);
  const rendered = piecesIn(metadata.renderedUserMessage);
  const results = piecesIn(Object.values(asObject(metadata.toolCallResults)));
  return {
    modelId: asText(request.modelId),
    model: bareModel(request.modelId) ?? bareModel(metadata.resolvedModel),
    globalContext: piecesIn(metadata.renderedGlobalContext),
    prompt: rendered.length > 0 ? rendered : piecesIn(asObject(request.message).text),
    rounds,
    results: new Map(results.map((result) => [result.piece.callId ?? "", result])),
    failedCalls: failedCalls(rounds, invocationsOf(request)),
    summaries: summariesOf(metadata),
    lastReport: { usage: { ...NO_USAGE, input, output }, outputWasCut },
  };
}

/** "copilot/gpt-4o" is gpt-4o. "auto" names no model. */
function bareModel(id: unknown): string | null {
  const model = asString(id)?.split("/").at(-1);
  return model && model !== "auto" ? model : null;
}

function roundsOf(request: JsonObject, known: { hasFailed: boolean; hasUsage: boolean }): Round[] {
  const rounds = asObjects(metadataOf(request).toolCallRounds).map((round) => ({
    id: asText(round.id),
    reply: piecesIn(round.thinking, round.response, round.toolCalls),
  }));
  if (rounds.length > 0)
    return known.hasFailed && !rounds.at(-1)?.reply.length ? rounds.slice(0, -1) : rounds;
  // Ask mode logs no rounds: its one reply is the displayed text.
  const reply = asObjects(request.response).flatMap(({ kind, value }) => (kind ? [] : piecesIn(value)));
  return reply.length > 0 || known.hasUsage ? [{ id: "", reply }] : [];
}

/** Only the display says that a tool reported an error. Older versions give it ids of its own, in the same order. */
function failedCalls(rounds: Round[], invocations: JsonObject[]): Set<KeptPiece> {
  const calls = rounds.flatMap(({ reply }) => reply.filter(({ piece }) => piece.kind === "toolCalls"));
  const plain = (id: unknown): string => asText(id).replace(/__vscode-\d+$/, "");
  const byId = new Map(calls.map((call) => [plain(call.piece.callId), call]));
  const inOrder = calls.length === invocations.length ? calls : [];
  return new Set(
    invocations.flatMap(({ toolCallId, resultDetails }, position) =>
      asObject(resultDetails).isError ? (byId.get(plain(toolCallId)) ?? inOrder[position] ?? []) : [],
    ),
  );
}

function summariesOf(metadata: JsonObject): Map<string, KeptPiece[]> {
  const summaries = [
    ...asObjects(metadata.toolCallRounds).map(({ id, summary }) => ({ toolCallRoundId: id, text: summary })),
    ...asObjects(metadata.summaries ?? [metadata.summary]),
  ].map(({ toolCallRoundId, text }) => [asText(toolCallRoundId), piecesIn(text)] as const);
  return new Map(summaries.filter(([, pieces]) => pieces.length > 0));
}
