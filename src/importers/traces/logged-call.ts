// Tracing services keep a call's input and output in whatever shape the client had them.
import { NO_USAGE, type Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { Reply } from "../dialects/dialect";
import { usageOfReply } from "../dialects/framework-usage";
import { historyOf, readReply, readRequest } from "../dialects/read";
import type { Exchange } from "../exchanges/exchange";
import { asTime } from "../figures";
import { asObject, asObjects, asString, asText, isObject, parseJson, type JsonObject } from "../json";
import { readMessage as readConventionMessage } from "../otel/conventions";
import type { TraceStep } from "../otel/trace-format";

export interface LoggedCall {
  input: unknown;
  output: unknown;
  /** Where they are kept apart from the input. */
  tools?: unknown;
  model: unknown;
  /** The service's figures. Without them, those in the output count. */
  usage: Usage;
}

/** Exports hold objects as JSON text, some of them twice over. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*["[{]/.test(value)) return value;
  const parsed = parseJson(value);
  return parsed === undefined ? value : unpacked(parsed);
}

/** These services write UTC without saying so. The fraction orders steps within a millisecond. */
export function utcTime(value: unknown): number | null {
  const bare = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?Z?$/.exec(asString(value) ?? "");
  const time = asTime(bare ? `${bare[1] ?? ""}T${bare[2] ?? ""}Z` : value);
  return time && time + 1000 * Number(bare?.[3] ?? 0);
}

export function readLoggedCall(
  call: LoggedCall,
  { start, end, failed }: Pick<TraceStep, "start" | "end" | "failed">,
): Exchange {
  const request = requestOf(unpacked(call.input));
  const messages = historyOf(request) ?? [];
  const listed = messages.filter(isDefinition).map(({ content }) => content);
  const tools = request.tools ?? call.tools ?? (listed.length > 0 ? listed : undefined);
  const { setup, model: asked } = readRequest({ ...request, tools, messages: [] });
  const reply = replyOf(unpacked(call.output));
  const model = asString(call.model) || (reply.model ?? asked);
  const usage = call.usage.input ? usageOfReply(call.usage, model, reply.pieces) : reply.usage;
  return {
    model,
    previousResponseId: asString(request.previous_response_id) ?? null,
    keepsSetup: false,
    startedAt: start && Math.round(start),
    endedAt: end && Math.round(end),
    setup,
    history: messages.filter((message) => !isDefinition(message)).flatMap(piecesOf),
    reply: failed && !usage.input ? "failed" : { ...reply, model, usage },
  };
}

function requestOf(input: unknown): JsonObject {
  if (!isObject(input)) return { messages: Array.isArray(input) ? input.flat() : (input ?? []) };
  // LangChain sends a batch of conversations, which has one.
  if (Array.isArray(input.messages)) return { ...input, messages: input.messages.flat() };
  if (historyOf(input)) return input;
  if ("role" in input) return { messages: [input] };
  const prompt = input.prompt ?? input.prompts;
  return isObject(input.kwargs) ? requestOf(input.kwargs) : { ...input, messages: promptMessages(prompt) };
}

function promptMessages(prompt: unknown): unknown[] {
  return [prompt ?? []]
    .flat()
    .map((item: unknown) => (isObject(item) ? item : { role: "user", content: item }));
}

/** Langfuse's handler for LangChain lists each tool among the messages. */
function isDefinition({ role, content, tool_call_id }: JsonObject): boolean {
  const keys = ["function", "input_schema", "parameters"];
  return role === "tool" && !tool_call_id && keys.some((key) => isObject(asObject(content)[key]));
}

function piecesOf(message: JsonObject): Piece[] {
  if (asObjects(message.parts).some((part) => "content" in part || /^tool_call/.test(asText(part.type))))
    return readConventionMessage(message);
  const { tool_calls, tool_call_id } = asObject(message.additional_kwargs);
  const whole = "role" in message ? { tool_calls, tool_call_id, ...message } : message;
  return readRequest({ messages: [whole] }).history.flatMap(({ pieces }) => pieces);
}

/** A provider's response, one or more messages, a message's blocks, or its text. */
function replyOf(output: unknown): Reply {
  const response = isObject(output) ? readReply(output) : undefined;
  if (response && (response.pieces.length > 0 || response.usage.input)) {
    const isMessage = "tool_calls" in asObject(output) || "additional_kwargs" in asObject(output);
    if (!isMessage) return response;
  }
  const messages = messagesOf(output);
  const [own] = readRequest({ messages: messages.filter((message) => !("role" in message)) }).history;
  const pieces = messages.flatMap(piecesOf);
  return own?.reply ?? { id: null, model: null, pieces, usage: NO_USAGE, outputIsFinal: true };
}

function messagesOf(output: unknown): JsonObject[] {
  const isMessage = (item: JsonObject): boolean =>
    "role" in item || "lc" in item || /^(ai|reasoning|\w+_call)$/.test(asText(item.type));
  const items = asObjects([output].flat());
  if (items.some(isMessage)) return items;
  const { message, messages, content, output: inner, text, tool_calls } = asObject(output);
  if (tool_calls) return [{ ...asObject(output), role: "assistant" }];
  const wrapped = message ?? messages ?? content ?? inner ?? text;
  if (wrapped) return messagesOf(wrapped);
  return [{ role: "assistant", content: items.some(({ type }) => type) ? items : asText(output) }];
}
