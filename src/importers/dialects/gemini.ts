import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { BlockKind } from "../../model/transcript";
import { asCount, asService } from "../figures";
import { asArray, asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";
import {
  callPiece,
  contentPieces,
  documentContent,
  imageContent,
  joinContents,
  kindOfRole,
  thinkingPiece,
  unknownContent,
  unsizedContent,
  withSource,
  type Content,
} from "./content";
import type { Dialect, Message, Reply } from "./dialect";

export const gemini: Dialect = { readMessage, readReply: (response) => readStream([response]), readStream };

/** The API takes both spellings, and its Python SDK saves the second. */
export function field(object: JsonObject, camelCase: string): unknown {
  return object[camelCase] ?? object[camelCase.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

function readMessage({ role, parts }: JsonObject): Message | undefined {
  if (!Array.isArray(parts) && !isObject(parts)) return undefined;
  const kind = kindOfRole(role);
  const list = [parts].flat().map((part) => (isObject(part) ? part : { text: part }));
  const pieces = list.flatMap((part) =>
    readPart(part, kind).map((piece): Piece => ({ ...withSource(piece, part), api: "gemini" })),
  );
  const signed = list.some((part) => field(part, "thoughtSignature"));
  if (signed && !pieces.some((piece) => piece.kind === "thinking")) pieces.unshift(thinkingPiece(""));
  return { fromModel: kind === "assistant", pieces };
}

function readPart(part: JsonObject, kind: BlockKind): Piece[] {
  const call = field(part, "functionCall");
  if (isObject(call)) return [callPiece(call.id, call.name, call.args)];
  const result = field(part, "functionResponse");
  if (isObject(result)) {
    const content = joinContents([
      { text: asText(result.response) },
      ...asObjects(result.parts).map(readData),
    ]);
    const isError = Boolean(asObject(result.response).error);
    return [
      { kind: "toolResults", callId: asText(result.id), label: asText(result.name), isError, ...content },
    ];
  }
  return part.thought === true ? [thinkingPiece(asText(part.text))] : contentPieces(kind, readData(part));
}

function readData(part: JsonObject): Content {
  const blob = field(part, "inlineData") ?? field(part, "fileData");
  if (isObject(blob)) {
    const mimeType = asText(field(blob, "mimeType"));
    if (mimeType.startsWith("image/")) return imageContent(blob.data, detailOf(part));
    return mimeType.startsWith("audio/") ? unsizedContent({ type: "audio" }) : documentContent(blob.data);
  }
  const text = part.text ?? field(part, "executableCode") ?? field(part, "codeExecutionResult");
  return text === undefined && !field(part, "thoughtSignature")
    ? unknownContent(part)
    : { text: asText(text) };
}

function detailOf(part: JsonObject): string {
  const level = asText(asObject(field(part, "mediaResolution")).level).toLowerCase();
  return level.replace("media_resolution_", "").replace("ultra_high", "original");
}

/** A whole response is a stream of one chunk. */
function readStream(events: JsonObject[]): Reply | undefined {
  const chunks = events.filter((chunk) => chunk.candidates ?? field(chunk, "usageMetadata"));
  const last = chunks.at(-1);
  if (!last) return undefined;
  const parts: JsonObject[] = [];
  for (const chunk of chunks) {
    for (const part of asObjects(asObject(asObject(asArray(chunk.candidates)[0]).content).parts)) {
      const open = parts.at(-1);
      if (typeof open?.text === "string" && typeof part.text === "string" && open.thought === part.thought) {
        Object.assign(open, part, { text: open.text + part.text });
      } else parts.push({ ...part });
    }
  }
  const usages = chunks.map((chunk) => readGeminiUsage(asObject(field(chunk, "usageMetadata"))));
  return {
    id: asString(field(last, "responseId")) ?? null,
    model: asString(field(last, "modelVersion")) ?? null,
    pieces: readMessage({ role: "model", parts })?.pieces ?? [],
    usage: usages.findLast(({ input }) => input) ?? readGeminiUsage({}),
    outputIsFinal: true,
    outputWasCut: chunks.some(
      ({ candidates }) => field(asObject(asArray(candidates)[0]), "finishReason") === "MAX_TOKENS",
    ),
  };
}

export function readGeminiUsage(usage: JsonObject): Usage {
  const visible = asCount(field(usage, "candidatesTokenCount"));
  const thinking = asCount(field(usage, "thoughtsTokenCount"));
  const input = asCount(field(usage, "promptTokenCount"));
  // Adapters for other providers count the thinking among the candidates, as their total shows.
  const holdsThinking = asCount(field(usage, "totalTokenCount")) === (input ?? 0) + (visible ?? 0);
  return {
    input,
    output: visible === null ? thinking : visible + (holdsThinking ? 0 : (thinking ?? 0)),
    // Gemini leaves out a count of zero.
    thinking: thinking ?? (visible === null ? null : 0),
    cacheRead: asCount(field(usage, "cachedContentTokenCount")),
    cacheWrite: null,
    service: asService(field(usage, "trafficType"), field(usage, "serviceTier")),
  };
}
