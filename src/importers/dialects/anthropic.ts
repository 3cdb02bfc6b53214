import type { BilledUsage, Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { AppliedEdits, BlockKind } from "../../model/transcript";
import { asCount, asService } from "../figures";
import { asArray, asObject, asObjects, asString, asText, parseJson, type JsonObject } from "../json";
import {
  blocksOf,
  callPiece,
  contentPieces,
  kindOfRole,
  readBlock,
  readContent,
  serverResultPiece,
  thinkingPiece,
} from "./content";
import type { Dialect, Message, Reply } from "./dialect";
import { splitResult } from "./injected";

/** Also reads the plain `{role, content}` messages that every dialect has. */
export const anthropic: Dialect = {
  readMessage: (message) => (typeof message.role === "string" ? readAnthropicMessage(message) : undefined),
  readReply: (response) => (Array.isArray(response.content) ? readAnthropicReply(response) : undefined),
  readStream,
};

export function readAnthropicMessage({ role, content }: JsonObject): Message {
  const kind = kindOfRole(role);
  const pieces: Piece[] = [];
  for (const block of blocksOf(content))
    for (const piece of withNative(readPieces(block, kind), block)) pieces.push(piece);
  return { fromModel: kind === "assistant", pieces };
}

function withNative(pieces: Piece[], block: JsonObject): Piece[] {
  const isPlain =
    block.type === "text" ||
    block.type === "tool_use" ||
    (block.type === "tool_result" && !Array.isArray(block.content));
  return isPlain || pieces.length !== 1
    ? pieces
    : pieces.map((piece) => Object.assign(piece, { native: block }));
}

function readPieces(block: JsonObject, kind: BlockKind): Piece[] {
  const type = asText(block.type);
  switch (type) {
    case "thinking":
    case "redacted_thinking": {
      const piece = thinkingPiece(asText(block.thinking));
      return [
        isWholeThought(piece.text, asText(block.signature)) ? { ...piece, visibility: "whole" } : piece,
      ];
    }
    // It marks where another model took over, and holds nothing for either to read.
    case "fallback":
      return [];
    case "tool_use":
    case "mcp_tool_use":
      return [{ ...callPiece(block.id, block.name, block.input), api: "anthropic" }];
    case "tool_result":
    case "mcp_tool_result": {
      const link = {
        kind: "toolResults",
        callId: asText(block.tool_use_id),
        isError: block.is_error === true,
      } as const;
      return splitResult(Object.assign(link, readContent(block.content)));
    }
    case "server_tool_use":
      return [{ kind: "toolCalls", label: asText(block.name), text: asText(block.input) }];
    case "compaction":
      // A compaction that failed has no content, and changes nothing.
      return contentPieces("summary", readContent(block.content));
    default:
      if (!type.endsWith("_tool_result")) return contentPieces(kind, readBlock(block));
      return [
        {
          ...serverResultPiece(type.replace(/_tool_result$/, ""), block.content),
          loadsTools: asObjects(asObject(block.content).tool_references).map((tool) =>
            asText(tool.tool_name),
          ),
        },
      ];
  }
}

/** What a signature holds besides the thought is about 170 bytes in real logs. */
const SIGNATURE_FRAME_BYTES = 250;

/** A signature is the whole thought, encrypted. If it has no room for more than the text, the text is no summary. */
function isWholeThought(text: string, signature: string): boolean {
  const spare = 0.75 * signature.length - Buffer.byteLength(text);
  return text !== "" && spare > 0 && spare < SIGNATURE_FRAME_BYTES;
}

/** `firstUsage` is the figure from the start of a stream, before any server tool has run. */
export function readAnthropicReply(response: JsonObject, firstUsage?: JsonObject): Reply {
  const { pieces } = readAnthropicMessage({ role: "assistant", content: response.content });
  const usage = asObject(response.usage);
  const prompts = asObjects(usage.iterations).filter(
    ({ type }) => type === "message" || type === "fallback_message",
  );
  const ranServerTool = asObjects(response.content).some(
    ({ type }) => type === "server_tool_use" || type === "mcp_tool_use",
  );
  // With server tools the top level adds up several prompts, which is not the size of any one.
  const prompt = prompts.at(-1) ?? (ranServerTool ? (firstUsage ?? {}) : usage);
  const { input, cacheRead, cacheWrite, cacheWriteHour } = readPromptUsage(prompt);
  return {
    id: asString(response.id) ?? null,
    model: asString(response.model) ?? null,
    pieces,
    usage: {
      input,
      cacheRead,
      cacheWrite,
      cacheWriteHour,
      output: asCount(usage.output_tokens),
      thinking: asCount(asObject(usage.output_tokens_details).thinking_tokens),
      service: asService(usage.speed, usage.service_tier),
      billed: readBilled(usage, ranServerTool),
      webSearches: asCount(asObject(usage.server_tool_use).web_search_requests),
    },
    outputIsFinal: typeof response.stop_reason === "string",
    outputWasCut:
      response.stop_reason === "max_tokens" || response.stop_reason === "model_context_window_exceeded",
    wasCompacted: pieces.some(({ kind }) => kind === "summary"),
    appliedEdits: readAppliedEdits(asObjects(asObject(response.context_management).applied_edits)),
  };
}

function readAppliedEdits(edits: JsonObject[]): AppliedEdits | undefined {
  if (edits.length === 0) return undefined;
  const sum = (key: string): number => edits.reduce((total, edit) => total + (asCount(edit[key]) ?? 0), 0);
  return {
    clearedTokens: sum("cleared_input_tokens"),
    toolUses: sum("cleared_tool_uses"),
    thinkingTurns: sum("cleared_thinking_turns"),
  };
}

/** The tools that a request keeps out of the provider's clearing. */
export function unclearedTools(request: JsonObject): string[] {
  return asObjects(asObject(request.context_management).edits).flatMap((edit) =>
    asArray(edit.exclude_tools).map(asText),
  );
}

/** Undefined when the call was one prompt. The top level leaves out what a compaction or an advisor read. */
function readBilled(usage: JsonObject, ranServerTool: boolean): BilledUsage[] | undefined {
  const read = (prompt: JsonObject): BilledUsage => ({
    ...readPromptUsage(prompt),
    output: asCount(prompt.output_tokens),
    thinking: null,
    model: asString(prompt.model),
  });
  const iterations = asObjects(usage.iterations);
  if (iterations.length > 1 || iterations.some(({ type }) => type !== "message")) return iterations.map(read);
  return ranServerTool && usage.input_tokens ? [{ ...read(usage), isSum: true }] : undefined;
}

function readPromptUsage(usage: JsonObject): Omit<Usage, "output" | "thinking"> {
  const fresh = asCount(usage.input_tokens);
  const cacheRead = asCount(usage.cache_read_input_tokens);
  const cacheWrite = asCount(usage.cache_creation_input_tokens);
  const input = fresh === null ? null : fresh + (cacheRead ?? 0) + (cacheWrite ?? 0);
  const cacheWriteHour = asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens);
  return { input, cacheRead, cacheWrite, cacheWriteHour };
}

function readStream(events: JsonObject[]): Reply | undefined {
  const start = events.find(({ type }) => type === "message_start");
  if (!start) return undefined;
  const message = { ...asObject(start.message) };
  const firstUsage = asObject(message.usage);
  const blocks = new Map<unknown, JsonObject>();
  for (const event of events) {
    const delta = asObject(event.delta);
    if (event.type === "content_block_start") {
      blocks.set(event.index, { ...asObject(event.content_block) });
    } else if (event.type === "content_block_delta") {
      const block = blocks.get(event.index) ?? {};
      for (const field of ["text", "thinking", "signature", "content", "partial_json"]) {
        if (typeof delta[field] === "string") block[field] = asText(block[field]) + delta[field];
      }
    } else if (event.type === "message_delta") {
      const reported = Object.entries(asObject(event.usage)).filter(([, value]) => value !== null);
      message.usage = { ...asObject(message.usage), ...Object.fromEntries(reported) };
      message.stop_reason = delta.stop_reason;
      message.context_management = event.context_management;
    }
  }
  const content = [...blocks.values()].map(({ partial_json: json, ...block }) =>
    json ? { ...block, input: parseJson(asText(json)) ?? json } : block,
  );
  return readAnthropicReply({ ...message, content }, firstUsage);
}
