import type { Piece } from "../../model/piece";
import { asObject, asObjects, asString, asText, isObject, parseJson, type JsonObject } from "../json";
import { readAnthropicMessage } from "./anthropic";
import { callPiece, readContent, thinkingPiece } from "./content";
import type { Dialect, Message, Reply } from "./dialect";
import { readOpenAiUsage } from "./openai-usage";

export const openAiChat: Dialect = { readMessage, readReply, readStream };

function readMessage(message: JsonObject): Message | undefined {
  if (message.role === "tool" || message.role === "function") {
    const link = { callId: asText(message.tool_call_id), label: asString(message.name) };
    return { fromModel: false, pieces: [{ kind: "toolResults", ...link, ...readContent(message.content) }] };
  }
  return message.role === "assistant" ? { fromModel: true, pieces: assistantPieces(message) } : undefined;
}

function assistantPieces(message: JsonObject): Piece[] {
  const reasoning = asString(message.reasoning_content ?? message.reasoning);
  // A database's row holds the list as its JSON.
  const listed = typeof message.tool_calls === "string" ? parseJson(message.tool_calls) : message.tool_calls;
  const calls = isObject(message.function_call) ? [{ function: message.function_call }] : listed;
  return [
    ...(reasoning ? [thinkingPiece(reasoning)] : []),
    ...readAnthropicMessage({ role: "assistant", content: message.content ?? message.refusal }).pieces,
    ...asObjects(calls).map((call) => {
      const target = asObject(call.function ?? call.custom ?? call);
      const piece = callPiece(call.id, target.name, target.arguments ?? target.input ?? target.args);
      return { ...piece, api: "openai-chat" as const };
    }),
  ];
}

function readReply(response: JsonObject): Reply | undefined {
  if (!Array.isArray(response.choices)) return undefined;
  return {
    id: asString(response.id) ?? null,
    model: asString(response.model) ?? null,
    pieces: assistantPieces(asObject(asObjects(response.choices)[0]?.message)),
    usage: readOpenAiUsage(response.usage, response.service_tier),
    outputIsFinal: true,
    outputWasCut: asObjects(response.choices)[0]?.finish_reason === "length",
  };
}

function readStream(events: JsonObject[]): Reply | undefined {
  const chunks = events.filter(({ choices }) => Array.isArray(choices));
  if (chunks.length === 0) return undefined;
  const message = { content: "", reasoning: "" };
  const calls = new Map<unknown, { id: unknown; name: unknown; arguments: string }>();
  for (const chunk of chunks) {
    const delta = asObject(asObjects(chunk.choices).find(({ index }) => !index)?.delta);
    message.content += asText(delta.content ?? delta.refusal);
    message.reasoning += asText(delta.reasoning_content ?? delta.reasoning);
    for (const part of asObjects(delta.tool_calls)) {
      const { name, arguments: more } = asObject(part.function);
      const key = part.index ?? part.id;
      const call = calls.get(key) ?? { id: part.id, name, arguments: "" };
      calls.set(key, { ...call, arguments: call.arguments + asText(more) });
    }
  }
  const closing = chunks
    .flatMap(({ choices }) => asObjects(choices))
    .findLast((choice) => choice.finish_reason);
  return readReply({
    ...chunks.findLast(({ model }) => model),
    choices: [{ ...closing, message: { ...message, tool_calls: [...calls.values()] } }],
    // Moonshot puts it on the choice, and Groq under its own name.
    usage: [
      closing?.usage,
      ...events.flatMap((event) => [asObject(event.x_groq).usage, event.usage]),
    ].findLast(isObject),
  });
}
