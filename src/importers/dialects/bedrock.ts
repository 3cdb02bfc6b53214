// Amazon Bedrock's Converse API. Its blocks are told by their one key, and are read as Anthropic's.
import type { Usage } from "../../model/draft";
import { asCount } from "../figures";
import { asObject, asObjects, asText, isObject, parseJson, type JsonObject } from "../json";
import { readAnthropicMessage } from "./anthropic";
import type { Dialect, Message, Reply } from "./dialect";
import { withCacheOnTop } from "./framework-usage";

export const bedrock: Dialect = { readMessage, readReply, readStream };

const isUntyped = (block: unknown): boolean => isObject(block) && !("type" in block);

function readMessage({ role, content, tool_calls }: JsonObject): Message | undefined {
  if (tool_calls) return undefined;
  const isOwn =
    (role === "user" || role === "assistant") && Array.isArray(content) && content.some(isUntyped);
  return isOwn ? readAnthropicMessage({ role, content: typedBlocks(content) }) : undefined;
}

/** Blocks that already have a type stay as they are. */
export function typedBlocks(blocks: unknown): unknown {
  if (!Array.isArray(blocks)) return blocks;
  return blocks.flatMap((block: unknown) => (isUntyped(block) ? typedBlock(asObject(block)) : [block]));
}

function typedBlock(block: JsonObject): unknown[] {
  const key = Object.keys(block).find((name) => block[name] !== null) ?? "cachePoint";
  const value = asObject(block[key]);
  const source = asObject(value.source);
  switch (key) {
    case "cachePoint":
      return [];
    case "text":
    case "json":
      return [{ type: "text", text: asText(block[key]) }];
    case "guardContent":
      return typedBlock(isObject(value.text) ? { text: value.text.text } : value);
    case "citationsContent":
      return asObjects(value.content).flatMap(typedBlock);
    case "toolUse":
      return [{ type: "tool_use", id: value.toolUseId, name: value.name, input: value.input }];
    case "toolResult": {
      const link = { tool_use_id: value.toolUseId, is_error: value.status === "error" };
      return [{ type: "tool_result", ...link, content: typedBlocks(value.content) }];
    }
    case "reasoningContent": {
      const { text, signature } = asObject(value.reasoningText);
      return [{ type: "thinking", thinking: text, signature }];
    }
    case "image":
    case "document": {
      const media_type = `${key === "image" ? key : "application"}/${asText(value.format)}`;
      const file = { type: "base64", media_type, data: source.bytes };
      return [{ type: key, source: source.text ? { type: "text", data: source.text } : file }];
    }
    case "searchResult":
      return [{ ...value, type: "search_result", content: typedBlocks(value.content) }];
    default:
      return [{ ...block, type: key }];
  }
}

/** A request's tools, as Anthropic defines them. Undefined for a request of another dialect. */
export function converseTools({ toolConfig }: JsonObject): JsonObject[] | undefined {
  if (!Array.isArray(asObject(toolConfig).tools)) return undefined;
  return asObjects(asObject(toolConfig).tools).flatMap(({ toolSpec, systemTool }) => {
    if (!isObject(toolSpec)) return asObjects([systemTool]);
    const { name, description, inputSchema } = toolSpec;
    return [{ name, description, input_schema: asObject(inputSchema).json }];
  });
}

function readReply({ output, usage, stopReason }: JsonObject): Reply | undefined {
  const { message } = asObject(output);
  if (!isObject(message)) return undefined;
  return {
    id: null,
    model: null,
    pieces: readAnthropicMessage({ role: "assistant", content: typedBlocks(message.content) }).pieces,
    usage: readConverseUsage(asObject(usage)),
    outputIsFinal: true,
    outputWasCut: stopReason === "max_tokens" || stopReason === "model_context_window_exceeded",
  };
}

export function readConverseUsage(usage: JsonObject): Usage {
  const hour = asObjects(usage.cacheDetails).find(({ ttl }) => ttl === "1h");
  return withCacheOnTop({
    input: asCount(usage.inputTokens),
    output: asCount(usage.outputTokens),
    thinking: null,
    cacheRead: asCount(usage.cacheReadInputTokens),
    cacheWrite: asCount(usage.cacheWriteInputTokens),
    cacheWriteHour: asCount(hour?.inputTokens),
  });
}

/** The events as an SDK gives them. On the wire they are binary. */
function readStream(events: JsonObject[]): Reply | undefined {
  if (!events.some((event) => "messageStart" in event)) return undefined;
  const blocks = new Map<unknown, { call: unknown; text: string; isThought: boolean }>();
  for (const event of events) {
    const { contentBlockIndex, start, delta } = asObject(event.contentBlockStart ?? event.contentBlockDelta);
    if (!start && !delta) continue;
    const block = blocks.get(contentBlockIndex) ?? {
      call: asObject(start).toolUse,
      text: "",
      isThought: false,
    };
    const { text, toolUse, reasoningContent } = asObject(delta);
    block.text += asText(text ?? asObject(toolUse).input ?? asObject(reasoningContent).text);
    block.isThought ||= reasoningContent !== undefined;
    blocks.set(contentBlockIndex, block);
  }
  const content = Array.from(blocks.values(), ({ call, text, isThought }) => {
    if (isObject(call)) return { toolUse: { ...call, input: parseJson(text || "{}") ?? text } };
    return isThought ? { reasoningContent: { reasoningText: { text } } } : { text };
  });
  const last = (name: string): JsonObject => asObject(events.findLast((event) => name in event)?.[name]);
  return readReply({ ...last("messageStop"), ...last("metadata"), output: { message: { content } } });
}
