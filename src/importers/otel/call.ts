import type { Usage } from "../../model/draft";
import { isOutputLimit, usageOfReply, wholeUsage } from "../dialects/framework-usage";
import type { Exchange } from "../exchanges/exchange";
import { asCount } from "../figures";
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

function readUsage(attributes: Attributes): Usage {
  const count = (openInference: string, ...genAi: string[]): number | null =>
    [
      `llm.token_count.${openInference}`,
      ...genAi.flatMap((name) => [`gen_ai.usage.${name}`, `llm.usage.${name}`]),
    ]
      .map((key) => asCount(attributes[key]))
      .find((value) => value !== null) ?? null;
  return wholeUsage(
    {
      input: count("prompt", "input_tokens", "prompt_tokens"),
      output: count("completion", "output_tokens", "completion_tokens"),
      thinking: count(
        "completion_details.reasoning",
        "reasoning.output_tokens",
        "reasoning_tokens",
        "details.reasoning_tokens",
      ),
      cacheRead: count(
        "prompt_details.cache_read",
        "cache_read.input_tokens",
        "cache_read_input_tokens",
        "details.cache_read_tokens",
      ),
      cacheWrite: count(
        "prompt_details.cache_write",
        "cache_creation.input_tokens",
        "cache_creation_input_tokens",
        "cache_write_input_tokens",
        "details.cache_write_tokens",
      ),
    },
    count("total", "total_tokens"),
  );
}
