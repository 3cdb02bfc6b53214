// LangChain's messages: as constructors (`dumpd`), as `{type, data}` (`messages_to_dict`), or as plain fields.
import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { BlockKind } from "../../model/transcript";
import { asCount } from "../figures";
import { asArray, asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";
import { readAnthropicMessage, readAnthropicReply } from "./anthropic";
import { attachmentContent } from "./attachments";
import {
  blocksOf,
  callPiece,
  contentPieces,
  joinContents,
  kindOfRole,
  readBlock,
  readContent,
  serverResultPiece,
  thinkingPiece,
  unknownContent,
  type Content,
} from "./content";
import type { Message, Reply } from "./dialect";
import { isOutputLimit, usageOfReply, wholeUsage } from "./framework-usage";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";
import { readOpenAiUsage } from "./openai-usage";

const CALL_BLOCK = /^(tool_use|(invalid_)?tool_call(_chunk)?|function_call|functionCall|input_json_delta)$/;

/** The message's fields, with a `type` such as "ai" however it was named. */
function fieldsOf(message: JsonObject): JsonObject | undefined {
  const isConstructor = "lc" in message && isObject(message.kwargs);
  const name = asString(isConstructor ? asArray(message.id).at(-1) : message.type) ?? "";
  const fields = asObject(isConstructor ? message.kwargs : (message.data ?? message));
  const type = name.replace(/Message(Chunk)?$/, "").toLowerCase();
  const isOwn = isConstructor
    ? /Message(Chunk)?$/.test(name)
    : type === "human" || type === "ai" || (type !== "" && "additional_kwargs" in fields);
  const isPlain = !("role" in message) && (type === "system" || type === "tool");
  return (isOwn || isPlain) && ("content" in fields || isConstructor) ? { ...fields, type } : undefined;
}

/** Stricter than reading: other logs have records of the types "system" and "tool". */
export function isLangChainMessage(message: JsonObject): boolean {
  const fields = fieldsOf(message);
  if (!fields) return false;
  return (
    (fields.type !== "system" && fields.type !== "tool") || "lc" in message || "additional_kwargs" in fields
  );
}

export function readLangChainMessage(message: JsonObject): (Message & { reply?: Reply }) | undefined {
  const fields = fieldsOf(message);
  if (!fields) return undefined;
  switch (fields.type) {
    case "ai": {
      const reply = readAiMessage(fields);
      return { fromModel: true, pieces: reply.pieces, reply };
    }
    case "tool":
    case "function": {
      const link = { callId: asText(fields.tool_call_id), label: asString(fields.name) };
      const content = joinContents(blocksOf(fields.content).map(readStandardBlock));
      const isError = fields.status === "error";
      return { fromModel: false, pieces: [{ kind: "toolResults", ...link, ...content, isError }] };
    }
    case "human":
    case "system":
    case "chat":
    case "generic": {
      const kind = kindOfRole(fields.role ?? fields.type);
      const pieces = blocksOf(fields.content).flatMap((block) => readPieces(block, kind));
      return { fromModel: kind === "assistant", pieces };
    }
    default:
      return { fromModel: false, pieces: [{ kind: "injected", ...unknownContent(fields) }] };
  }
}

function readAiMessage(fields: JsonObject): Reply {
  const metadata = asObject(fields.response_metadata);
  const extra = asObject(fields.additional_kwargs);
  const chat = openAiChat.readMessage({ ...extra, role: "assistant", reasoning: undefined })?.pieces ?? [];
  const blocks = blocksOf(fields.content);
  const isCallBlock = ({ type }: JsonObject): boolean => CALL_BLOCK.test(asText(type));
  // A call is written up to three times. The first place that has any has them all.
  const calls = [
    [...asObjects(fields.tool_calls), ...asObjects(fields.invalid_tool_calls)].map(readCall),
    chat.filter(({ kind }) => kind === "toolCalls"),
    blocks.filter(isCallBlock).map(readCall),
  ].find((list) => list.length > 0);
  const pieces = [
    ...chat.filter(({ kind }) => kind !== "toolCalls"),
    ...(isObject(extra.reasoning) ? readPieces({ ...extra.reasoning, type: "reasoning" }, "assistant") : []),
    ...blocks.flatMap((block) => (isCallBlock(block) ? [] : readPieces(block, "assistant"))),
    ...(calls ?? []),
  ];
  const model = asString(metadata.model_name ?? metadata.model ?? metadata.model_id ?? extra.model) ?? null;
  const { finish_reason, finishReason, stop_reason, stopReason, done_reason } = metadata;
  const reasons = [finish_reason, finishReason, stop_reason, stopReason, done_reason, extra.stop_reason];
  return {
    id: null,
    model,
    pieces,
    usage: usageOfReply(readUsage(fields.usage_metadata, metadata), model, pieces),
    outputIsFinal: true,
    outputWasCut: [...reasons, asObject(metadata.incomplete_details).reason].some(isOutputLimit),
  };
}

function readCall(call: JsonObject): Piece {
  return callPiece(call.call_id ?? call.id, call.name, call.args ?? call.input ?? call.arguments);
}

/** Content is in LangChain's standard blocks, or in the provider's own. */
function readPieces(block: JsonObject, kind: BlockKind): Piece[] {
  const type = asText(block.type);
  switch (type) {
    case "reasoning":
      return [thinkingPiece(asString(block.reasoning) ?? readContent(block.summary).text)];
    case "reasoning_content":
      return [thinkingPiece(asText(asObject(block.reasoning_content).text))];
    case "server_tool_call":
      return [{ ...readCall(block), callId: undefined }];
    case "server_tool_result":
    case "server_tool_call_result":
      return [serverResultPiece("server tool", block.output)];
    case "non_standard":
      return readPieces(asObject(block.value), kind);
    default:
      if (/thinking$|tool_use$|tool_result$|^compaction$/.test(type))
        return readAnthropicMessage({ role: kind, content: [block] }).pieces;
      return (
        (type.endsWith("_call") ? openAiResponses.readMessage(block)?.pieces : undefined) ??
        contentPieces(kind, readStandardBlock(block))
      );
  }
}

function readStandardBlock(block: JsonObject): Content {
  const type = asText(block.type);
  if (typeof block.text === "string" && /^(text-plain|text_delta|file)$/.test(type))
    return { text: block.text };
  const isAttachment = /^(image|audio|video|file|media|text-plain)$/.test(type) && !("source" in block);
  return isAttachment ? attachmentContent(block, type) : readBlock(block);
}

function readUsage(usage: unknown, metadata: JsonObject): Usage {
  if (!isObject(usage)) return readProviderUsage(metadata);
  const input = asObject(usage.input_token_details);
  const hour = detail(input, "ephemeral_1h_input_tokens");
  const byLifetime = (detail(input, "ephemeral_5m_input_tokens") ?? 0) + (hour ?? 0);
  return wholeUsage(
    {
      input: asCount(usage.input_tokens),
      output: asCount(usage.output_tokens),
      thinking: detail(asObject(usage.output_token_details), "reasoning"),
      cacheRead: detail(input, "cache_read"),
      // Some versions leave `cache_creation` at zero when they split it by lifetime.
      cacheWrite: byLifetime || detail(input, "cache_creation"),
      cacheWriteHour: hour,
    },
    asCount(usage.total_tokens),
  );
}

/** OpenAI's service tier is put before the name, as in "flex_cache_read". */
function detail(details: JsonObject, name: string): number | null {
  return asCount(details[name] ?? details[`priority_${name}`] ?? details[`flex_${name}`]);
}

function readProviderUsage({ usage, token_usage, tokenUsage }: JsonObject): Usage {
  if ("input_tokens" in asObject(usage)) return readAnthropicReply({ usage }).usage;
  const { promptTokens, completionTokens } = asObject(tokenUsage);
  return readOpenAiUsage(
    token_usage ?? usage ?? { prompt_tokens: promptTokens, completion_tokens: completionTokens },
  );
}
