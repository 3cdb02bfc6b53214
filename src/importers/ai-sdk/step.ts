import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import { readAiSdkParts } from "../dialects/ai-sdk";
import { blocksOf } from "../dialects/content";
import { isOutputLimit, usageOfReply, wholeUsage, withCacheOnTop } from "../dialects/framework-usage";
import { historyOf, readReply, readRequest } from "../dialects/read";
import type { Exchange } from "../exchanges/exchange";
import { asCount } from "../figures";
import { asObject, asObjects, asString, isObject, parseJson, type JsonObject } from "../json";

/** One model call, and the results of the tools that it asked for. */
export interface Step<P extends Piece = Piece> {
  exchange: Exchange<P>;
  results: P[];
  /** False when the request was not kept, or refers to history that the provider holds. */
  hasWholePrompt: boolean;
}

export function isStep(record: JsonObject): boolean {
  const { content, toolCalls, usage } = record;
  return "finishReason" in record && isObject(usage) && (Array.isArray(content) || Array.isArray(toolCalls));
}

export function readStep(step: JsonObject): Step {
  const { body: sent } = asObject(step.request);
  const body = asObject(typeof sent === "string" ? parseJson(sent) : sent);
  // The gateway is sent the SDK's own messages, as `prompt`.
  const items = historyOf({ messages: body.prompt, ...body }) ?? [];
  const messages = items.filter(({ type }) => type !== "item_reference");
  const request = readRequest({ ...body, messages });
  const response = asObject(step.response);
  const model = asString(response.modelId ?? asObject(step.model).modelId) ?? request.model;
  const { spoken, results } = readAiSdkParts(partsOf(step), "assistant");
  const providerUsage = readReply(response.body)?.usage;
  const isReported = providerUsage && (providerUsage.input ?? providerUsage.output) !== null;
  return {
    exchange: {
      model,
      previousResponseId: null,
      keepsSetup: request.setup.length === 0 && items.length === 0,
      setup: request.setup,
      history: request.history.flatMap(({ pieces }) => pieces),
      reply: {
        id: null,
        model,
        pieces: spoken,
        usage: isReported ? providerUsage : usageOfReply(readUsage(step), model, spoken),
        outputIsFinal: true,
        outputWasCut: isOutputLimit(step.finishReason),
      },
    },
    results,
    hasWholePrompt:
      items.length > 0 &&
      messages.length === items.length &&
      !body.previous_response_id &&
      !body.conversation,
  };
}

/** The step's parts, with each result as the model was given it, where `response.messages` tells. */
function partsOf(step: JsonObject): JsonObject[] {
  const last = asObjects(asObject(step.response).messages).at(-1);
  const given = new Map(
    asObjects(last?.role === "tool" ? last.content : []).map((part) => [part.toolCallId, part]),
  );
  const parts = Array.isArray(step.content) ? asObjects(step.content) : partsOfVersion4(step);
  return parts.map((part) => {
    if (part.type !== "tool-result" && part.type !== "tool-error") return part;
    return given.get(part.toolCallId) ?? { result: part.output ?? null, ...part };
  });
}

function partsOfVersion4({ reasoning, text, toolCalls, toolResults }: JsonObject): JsonObject[] {
  return [
    ...(asString(reasoning) ? [{ type: "reasoning", text: reasoning }] : []),
    ...blocksOf(text),
    ...asObjects(toolCalls).map((call) => ({ ...call, type: "tool-call" })),
    ...asObjects(toolResults).map((result) => ({ ...result, type: "tool-result" })),
  ];
}

function readUsage(step: JsonObject): Usage {
  const usage = asObject(step.usage);
  const details = asObject(usage.inputTokenDetails);
  const metadata = asObject(step.providerMetadata ?? step.experimental_providerMetadata);
  const anthropic = asObject(metadata.anthropic);
  const bedrock = asObject(asObject(metadata.bedrock).usage);
  const openAi = asObject(metadata.openai);
  const oldCacheRead =
    anthropic.cacheReadInputTokens ?? bedrock.cacheReadInputTokens ?? openAi.cachedPromptTokens;
  const reported = {
    input: asCount(usage.inputTokens ?? usage.promptTokens),
    output: asCount(usage.outputTokens ?? usage.completionTokens),
    thinking: asCount(
      asObject(usage.outputTokenDetails).reasoningTokens ?? usage.reasoningTokens ?? openAi.reasoningTokens,
    ),
    cacheRead: asCount(details.cacheReadTokens ?? usage.cachedInputTokens ?? oldCacheRead),
    cacheWrite: asCount(
      details.cacheWriteTokens ?? anthropic.cacheCreationInputTokens ?? bedrock.cacheWriteInputTokens,
    ),
    cacheWriteHour: asCount(asObject(asObject(anthropic.usage).cache_creation).ephemeral_1h_input_tokens),
  };
  if ("inputTokenDetails" in usage) return reported;
  // Before version 6 each provider's figure was passed on as it came.
  return metadata.anthropic || metadata.bedrock
    ? withCacheOnTop(reported)
    : wholeUsage(reported, asCount(usage.totalTokens));
}
