import type { Usage } from "../../model/draft";
import { isOutputLimit, usageOfReply, wholeUsage } from "../dialects/framework-usage";
import type { Exchange } from "../exchanges/exchange";
import { asCount, asService } from "../figures";
import { asString, asText } from "../json";
import { readCallContent } from "./conventions";
import type { Attributes, Span } from "./spans";

export type SpanRole = "call" | "agent" | "tool" | "other";

const ROLES = new Map<unknown, SpanRole>([
  ["chat", "call"],
  ["generate_content", "call"],
  ["text_completion", "call"],
  ["completion", "call"],
  ["llm", "call"],
  ["invoke_agent", "agent"],
  ["agent", "agent"],
  ["execute_tool", "tool"],
  ["tool", "tool"],
]);

const ROLE_KEYS = [
  "openinference.span.kind",
  "gen_ai.operation.name",
  "llm.request.type",
  "traceloop.span.kind",
];

export function roleOf(attributes: Attributes): SpanRole {
  const names = ROLE_KEYS.flatMap((key) => asString(attributes[key])?.toLowerCase() ?? []);
  const named = names.map((name) => ROLES.get(name)).find(Boolean);
  if (named) return named;
  if ("gen_ai.prompt.0.role" in attributes) return "call";
  if ("gen_ai.tool.name" in attributes) return "tool";
  if (names.length > 0) return "other";
  return modelOf(attributes) !== null && readUsage(attributes).output !== null ? "call" : "other";
}

function modelOf(attributes: Attributes): string | null {
  const model =
    attributes["gen_ai.response.model"] ?? attributes["llm.model_name"] ?? attributes["gen_ai.request.model"];
  return asString(model) ?? null;
}

export function readCall({ attributes, failed, start, end }: Span): Exchange {
  const { setup, history, reply, finishReasons } = readCallContent(attributes);
  const model = modelOf(attributes);
  const usage = usageOfReply(readUsage(attributes), model, reply);
  const reasons = [
    ...finishReasons,
    attributes["gen_ai.response.finish_reasons"],
    attributes["llm.finish_reason"],
  ];
  const outputWasCut = reasons.map(asText).some(isOutputLimit);
  return {
    model,
    previousResponseId: null,
    keepsSetup: false,
    startedAt: start && Math.round(start),
    endedAt: end && Math.round(end),
    setup,
    history,
    reply:
      failed && !usage.input && !usage.output
        ? "failed"
        : { id: null, model, pieces: reply, usage, outputIsFinal: true, outputWasCut },
  };
}

/** The calls of one producer all count their input in one way. An instrumentation's way may depend on the provider. */
export function producerOf({ library, attributes }: Span): string {
  const provider =
    attributes["gen_ai.provider.name"] ?? attributes["gen_ai.system"] ?? attributes["llm.provider"];
  return `${library} ${asText(provider).toLowerCase()}`;
}

/** Whether this span's own figures show that its input leaves out the cached part. */
export function showsCacheOnTop(attributes: Attributes): boolean {
  return readUsage(attributes).input !== reportedUsage(attributes).input;
}

const countIn = (attributes: Attributes, openInference: string, ...genAi: string[]): number | null =>
  [
    `llm.token_count.${openInference}`,
    ...genAi.flatMap((name) => [`gen_ai.usage.${name}`, `llm.usage.${name}`]),
  ]
    .map((key) => asCount(attributes[key]))
    .find((value) => value !== null) ?? null;

const readUsage = (attributes: Attributes): Usage =>
  wholeUsage(reportedUsage(attributes), countIn(attributes, "total", "total_tokens"));

/** The ways in which the conventions, and those who do not follow them, have spelled a figure of the cache. */
const spellingsOf = (...names: string[]): string[] =>
  names.flatMap((name) => [
    `${name}.input_tokens`,
    `${name}_input_tokens`,
    `${name}_tokens`,
    `details.${name}_tokens`,
    `details.${name}_input_tokens`,
    `input_tokens.${name}`,
    `input_${name}_tokens`,
    `prompt_tokens_details.${name}_tokens`,
  ]);
const CACHE_READ = spellingsOf("cache_read", "cached");
const CACHE_WRITE = spellingsOf("cache_write", "cache_creation");

function reportedUsage(attributes: Attributes): Usage {
  return {
    input: countIn(attributes, "prompt", "input_tokens", "prompt_tokens"),
    output: countIn(attributes, "completion", "output_tokens", "completion_tokens"),
    thinking: countIn(
      attributes,
      "completion_details.reasoning",
      "reasoning.output_tokens",
      "reasoning_tokens",
      "details.reasoning_tokens",
      "output_tokens.reasoning",
    ),
    cacheRead: countIn(attributes, "prompt_details.cache_read", ...CACHE_READ),
    cacheWrite: countIn(attributes, "prompt_details.cache_write", ...CACHE_WRITE),
    service: asService(
      attributes["openai.response.service_tier"],
      attributes["gen_ai.openai.response.service_tier"],
    ),
  };
}
