// What one record of a Qwen Code session puts into the context.
import type { Piece } from "../../model/piece";
import { gemini } from "../dialects/gemini";
import type { RunFacts } from "../format";
import { asIndex, asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";

/** Kept for the interface, beside the history. */
const NOT_SENT = ["realtime_message", "code_mode_tool_result"];
/** A user record of any other subtype was written by the harness. */
const TYPED = ["", "mid_turn_user_message"];

export function piecesOf(record: JsonObject): Piece[] {
  const subtype = asText(record.subtype);
  if (record.type === "system") return snapshotPieces(subtype, asObject(record.systemPayload));
  if (NOT_SENT.includes(subtype)) return [];
  const message = asObject(record.message);
  const hasFailed = asObject(record.toolCallResult).status === "error";
  return contentPiecesOf({ ...message, role: record.type === "assistant" ? "model" : "user" }).map(
    (piece) => {
      if (piece.kind === "toolResults" && hasFailed) return { ...piece, isError: true };
      return piece.kind === "user" && !TYPED.includes(subtype)
        ? { ...piece, kind: "injected", label: subtype }
        : piece;
    },
  );
}

/** A compression, and the start of a forked subagent, hold the whole history from then on. */
function snapshotPieces(subtype: string, payload: JsonObject): Piece[] {
  if (subtype === "agent_bootstrap") return asObjects(payload.history).flatMap(contentPiecesOf);
  if (subtype !== "chat_compression") return [];
  const summaryAt = payload.summaryPrefixLength === 0 ? -1 : (asIndex(payload.contextPrefixLength) ?? 0);
  return asObjects(payload.compressedHistory).flatMap((content, position) =>
    contentPiecesOf(content).map((piece): Piece => {
      if (piece.kind !== "user" || position > summaryAt) return piece;
      return position === summaryAt
        ? { ...piece, kind: "summary" }
        : { ...piece, kind: "injected", label: "environment" };
    }),
  );
}

/** The log has Gemini's shapes, but the model is sent a result's text without the object around it. */
function contentPiecesOf({ role, parts }: JsonObject): Piece[] {
  const failed = new Set<string>();
  const sent = asObjects(parts).map((part) => {
    const result = part.functionResponse;
    if (!isObject(result)) return part;
    const { output, error } = asObject(result.response);
    if (error) failed.add(asText(result.id));
    return { functionResponse: { ...result, response: asString(output ?? error) ?? result.response } };
  });
  return (gemini.readMessage({ role, parts: sent })?.pieces ?? []).map((piece) => ({
    ...piece,
    api: undefined,
    isError: piece.kind === "toolResults" ? failed.has(piece.callId ?? "") : undefined,
  }));
}

export function runFacts(record: JsonObject): RunFacts {
  const sessionId = asString(record.sessionId);
  return {
    title: record.type === "user" ? piecesOf(record).find(({ kind }) => kind === "user")?.text : undefined,
    cwd: asString(record.cwd),
    ...(record.isSidechain === true ? { parentId: sessionId } : { id: sessionId }),
  };
}
