// Tracing services keep a call's input and output in whatever shape the client had them.
import { NO_USAGE, type Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { Reply } from "../dialects/dialect";
import { usageOfReply } from "../dialects/framework-usage";
import { historyOf, readReply, readRequest } from "../dialects/read";
import type { Exchange } from "../exchanges/exchange";
import { asStatedCost, asTime } from "../figures";
import {
  asArray,
  asObject,
  asObjects,
  asString,
  asText,
  isObject,
  parseJson,
  type JsonObject,
} from "../json";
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
  /** In US dollars. */
  cost: unknown;
}

/** Exports hold objects as JSON text, some of them twice over. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*["[{]/.test(value)) return value;
  const parsed = parseJson(value);
  return parsed === undefined ? value : unpacked(parsed);
}

/** These services write UTC without saying so. The fraction orders steps within a millisecond. */
export function utcTime(value: unknown): number | null {
  const bare = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?(?:Z|\+00:00)?$/.exec(asString(value) ?? "");
  const time = asTime(bare ? `${bare[1] ?? ""}T${bare[2] ?? ""}Z` : value);
  return time && time + 1000 * Number(bare?.[3] ?? 0);
}

export function readLoggedCall(
  call: LoggedCall,
  { start, end, failed }: Pick<TraceStep, "start" | "end" | "failed">,
): Exchange {
  const output = unpacked(call.output);
  // A response of OpenAI's Responses API repeats the settings of its request.
  const echo = asObject(output).object === "response" ? asObject(output) : {};
  const { instructions, previous_response_id } = echo;
  const request: JsonObject = { instructions, previous_response_id, ...requestOf(unpacked(call.input)) };
  const messages = historyOf(request) ?? [];
  const listed = messages.filter(isDefinition).map(({ content }) => content);
  const tools = [request.tools, asObject(request.config).tools, listed, call.tools, echo.tools].find(
    (list) => asArray(list).length > 0,
  );
  const { setup, model: asked } = readRequest({ ...request, tools, messages: [] });
  const reply = replyOf(output);
  const model = asString(call.model) || (reply.model ?? asked);
  const usage = call.usage.input ? usageOfReply(call.usage, model, reply.pieces) : reply.usage;
  const bill = {
    service: usage.service ?? reply.usage.service,
    statedCost: asStatedCost(Number(asText(call.cost))),
  };
  return {
    model,
    previousResponseId: asString(request.previous_response_id) ?? null,
    keepsSetup: false,
    startedAt: start && Math.round(start),
    endedAt: end && Math.round(end),
    setup,
    history: messages.filter((message) => !isDefinition(message)).flatMap(piecesOf),
    reply: failed && !usage.input ? "failed" : { ...reply, model, usage: { ...usage, ...bill } },
  };
}

function requestOf(input: unknown): JsonObject {
  if (!isObject(input) || "role" in input) return { messages: promptMessages(input) };
  if (input.messages === undefined && historyOf(input)) return input;
  const prompt = input.messages ?? input.prompt ?? input.prompts;
  if (prompt === undefined && Object.keys(asObject(input.kwargs)).length > 0) return requestOf(input.kwargs);
  return { ...input, messages: promptMessages(prompt ?? input.args) };
}

/** LangChain sends a batch of conversations, which has one. */
function promptMessages(prompt: unknown): unknown[] {
  return [prompt ?? []]
    .flat(2)
    .map((item: unknown) => (isObject(item) ? item : { role: "user", content: item }));
}

/** Langfuse's handler for LangChain lists each tool among the messages. */
function isDefinition({ role, content, tool_call_id }: JsonObject): boolean {
  const keys = ["function", "input_schema", "parameters"];
  return role === "tool" && !tool_call_id && keys.some((key) => isObject(asObject(content)[key]));
}

const ROLES = /^(system|developer|user|human|assistant|ai|model|tool|function)$/;

function piecesOf(message: JsonObject): Piece[] {
  if (asObjects(message.parts).some((part) => "content" in part || /^tool_call/.test(asText(part.type))))
    return readConventionMessage(message);
  const { role, additional_kwargs: extra } = message;
  const { tool_calls, tool_call_id } = asObject(extra);
  // In JavaScript, that handler gives a result its tool's name as the role.
  const isResult = typeof role === "string" && !ROLES.test(role) && isObject(extra);
  const author = isResult ? { role: "tool", name: role } : role === "ai" && { role: "assistant" };
  const whole = role === undefined ? message : { tool_calls, tool_call_id, ...message, ...author };
  return readRequest({ messages: [whole] }).history.flatMap(({ pieces }) => pieces);
}

/** A provider's response, one or more messages, a message's blocks, or its text. */
function replyOf(output: unknown): Reply {
  const { content, tool_calls, toolCalls, additional_kwargs } = asObject(output);
  const isMessage = isObject(content) || Boolean(tool_calls ?? toolCalls ?? additional_kwargs);
  const response = isObject(output) && !isMessage ? readReply(output) : undefined;
  if (response && (response.pieces.length > 0 || response.usage.input)) return response;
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
  const { message, messages, content, output: inner, text, tool_calls, toolCalls } = asObject(output);
  if (tool_calls) return [{ ...asObject(output), role: "assistant" }];
  const wrapped = message ?? messages ?? content ?? inner ?? text;
  // The AI SDK logs its calls without their type, alone or beside the text.
  const calls = asObjects(unpacked(toolCalls) ?? items).filter((item) => "toolCallId" in item && !item.type);
  const called = { role: "assistant", content: calls.map((item) => ({ ...item, type: "tool-call" })) };
  if (wrapped || calls.length > 0) return [...(wrapped ? messagesOf(wrapped) : []), called];
  return [{ role: "assistant", content: items.some(({ type }) => type) ? items : asText(output) }];
}
