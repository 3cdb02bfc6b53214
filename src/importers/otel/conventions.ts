// A call's prompt and reply in each attribute convention: current GenAI, indexed GenAI and OpenInference.
import type { Piece } from "../../model/piece";
import type { BlockKind } from "../../model/transcript";
import { attachmentContent, returnedContent } from "../dialects/attachments";
import {
  callPiece,
  contentPieces,
  kindOfRole,
  readBlock,
  serverResultPiece,
  thinkingPiece,
} from "../dialects/content";
import { readRequest } from "../dialects/read";
import { asObjects, asText, isObject, parseJson, type JsonObject } from "../json";
import { indexed, type Attributes } from "./spans";

export interface CallContent {
  setup: Piece[];
  history: Piece[];
  reply: Piece[];
  finishReasons: unknown[];
}

export function readCallContent(attributes: Attributes): CallContent {
  const messages = (current: string, numbered: string, openInference: string): JsonObject[] =>
    [
      asObjects(structured(attributes[current])),
      indexed(attributes, numbered).map(indexedMessage),
      indexed(attributes, openInference).map(openInferenceMessage),
    ].find((list) => list.length > 0) ?? [];
  const history = messages("gen_ai.input.messages", "gen_ai.prompt", "llm.input_messages").flatMap(
    readMessage,
  );
  const output = messages("gen_ai.output.messages", "gen_ai.completion", "llm.output_messages");
  const instructions = structured(attributes["gen_ai.system_instructions"]);
  const system = Array.isArray(instructions)
    ? asObjects(instructions).flatMap((part) => readPart(part, "system"))
    : contentPieces("system", { text: asText(instructions) });
  return {
    setup: [
      ...readRequest({ tools: toolsOf(attributes) }).setup,
      // Some instrumentations log the system prompt in both places.
      ...system.filter(
        ({ text }) => !history.some((piece) => piece.kind === "system" && piece.text === text),
      ),
    ],
    history: pairedByPosition(history),
    reply: output.flatMap((message) => readMessage({ ...message, role: "assistant" })),
    finishReasons: output.map(({ finish_reason }) => finish_reason),
  };
}

/** Attributes hold lists and objects as JSON text. */
function structured(value: unknown): unknown {
  return typeof value === "string" ? (parseJson(value) ?? value) : value;
}

export function toolsOf(attributes: Attributes): unknown[] {
  const definitions = structured(attributes["gen_ai.tool.definitions"]);
  if (Array.isArray(definitions)) return definitions.map(structured);
  const schemas = indexed(attributes, "llm.tools").map((tool) => structured(tool["tool.json_schema"]));
  if (schemas.length > 0) return schemas;
  return indexed(attributes, "llm.request.functions").map((tool) =>
    Object.fromEntries(Object.entries(tool).map(([key, value]) => [key, structured(value)])),
  );
}

function indexedMessage(fields: Attributes): JsonObject {
  const blocks = structured(fields.content);
  // Content of several blocks is written as JSON, but so is many a tool's result.
  const isBlock = (block: unknown): boolean =>
    isObject(block) && /^(text|image(_url)?|tool_(use|result)|thinking)$/.test(asText(block.type));
  const content = Array.isArray(blocks) && blocks.some(isBlock) ? blocks : fields.content;
  const calls = indexed(fields, "tool_calls");
  return {
    ...fields,
    content: calls.length > 0 ? withoutCalls(content) : content,
    tool_calls: calls.map((call) => ({
      id: call.id,
      name: call.name ?? call["function.name"],
      arguments: call.arguments ?? call["function.arguments"],
    })),
  };
}

/** Calls that have attributes of their own may be among the blocks too. */
function withoutCalls(content: unknown): unknown {
  return Array.isArray(content) ? asObjects(content).filter(({ type }) => type !== "tool_use") : content;
}

function openInferenceMessage(fields: Attributes): JsonObject {
  const blocks = indexed(fields, "message.contents").map((block) => {
    const { "message_content.type": type = "text", "message_content.text": text } = block;
    if (type === "image") return { type, data: block["message_content.image.image.url"] };
    return type === "reasoning" ? { type: "thinking", thinking: text } : { type, text };
  });
  const calls = indexed(fields, "message.tool_calls").map((call) => ({
    id: call["tool_call.id"],
    name: call["tool_call.function.name"],
    arguments: call["tool_call.function.arguments"],
  }));
  const callId = fields["message.tool_call_id"];
  return {
    // Anthropic's results are logged under the role of the message that carried them.
    role: callId && calls.length === 0 ? "tool" : fields["message.role"],
    name: fields["message.name"],
    content: blocks.length > 0 ? withoutCalls(blocks) : fields["message.content"],
    tool_call_id: callId,
    tool_calls: calls,
  };
}

export function readMessage(message: JsonObject): Piece[] {
  if (Array.isArray(message.parts))
    return asObjects(message.parts).flatMap((part) => readPart(part, kindOfRole(message.role)));
  const role = message.role === "model" ? "assistant" : (message.role ?? "user");
  return readRequest({ messages: [{ ...message, role }] }).history.flatMap(({ pieces }) => pieces);
}

function readPart(part: JsonObject, kind: BlockKind): Piece[] {
  const type = asText(part.type);
  const label = asText(part.name);
  switch (type) {
    case "text":
      return contentPieces(kind, { text: asText(part.content ?? part.text) });
    case "reasoning":
    case "thinking":
      return [thinkingPiece(asText(part.content))];
    case "tool_call":
      return [
        { ...callPiece(part.id, label, part.arguments), ...(part.builtin ? { callId: undefined } : {}) },
      ];
    case "tool_call_response": {
      const output = part.response ?? part.result;
      if (part.builtin) return [serverResultPiece(label, output)];
      return [{ kind: "toolResults", callId: asText(part.id), label, ...returnedContent(output) }];
    }
    case "server_tool_call":
      return [{ kind: "toolCalls", label, text: asText(part.server_tool_call) }];
    case "server_tool_call_response":
      return [serverResultPiece("server tool", part.server_tool_call_response)];
    default: {
      const isAttachment = /^(blob|uri|file|binary|\w+-url)$/.test(type);
      return contentPieces(
        kind,
        isAttachment ? attachmentContent(part, part.modality ?? type) : readBlock(part),
      );
    }
  }
}

/** Some instrumentations log a call under another id than its result's, or a result under none. */
function pairedByPosition(history: Piece[]): Piece[] {
  const idsOf = (kind: BlockKind): Set<string | undefined> =>
    new Set(history.flatMap((piece) => (piece.kind === kind && piece.callId ? [piece.callId] : [])));
  const [called, answered] = [idsOf("toolCalls"), idsOf("toolResults")];
  let unmatched: Piece[] = [];
  let previous: Piece | undefined;
  for (const piece of history.filter(({ callId }) => callId !== undefined)) {
    if (piece.kind === "toolCalls") {
      if (previous?.kind !== "toolCalls") unmatched = [];
      if (!answered.has(piece.callId)) unmatched.push(piece);
    } else if (!called.has(piece.callId)) {
      const call = unmatched.shift();
      if (call) call.callId = piece.callId ||= call.callId;
    }
    previous = piece;
  }
  return history;
}
