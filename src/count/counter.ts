// Anthropic's count_tokens.
import type { MessageCountTokensParams } from "@anthropic-ai/sdk/resources/messages";
import { asIndex, asObject } from "../importers/json";
import type { AnthropicRequest } from "../requests/anthropic";
import { ApiFailure, openClient } from "./endpoint";

/** Bounds the retries, for which a server may name any pause. */
const REQUEST_MS = 180_000;

export type Counter = (request: AnthropicRequest, signal: AbortSignal) => Promise<number>;

export async function connect(baseUrl: URL, apiKey: string, model: string): Promise<Counter> {
  const { client, failureOf } = await openClient(baseUrl, apiKey, model);
  const noCount = (): ApiFailure => new ApiFailure(`The answer from ${baseUrl.host} holds no count.`);
  return async (request, signal) => {
    const params = { model, ...request } as unknown as MessageCountTokensParams;
    const answer: unknown = await client.messages
      .countTokens(params, { signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]) })
      .catch((error: unknown) => Promise.reject(error instanceof SyntaxError ? noCount() : failureOf(error)));
    const tokens = asIndex(asObject(answer).input_tokens);
    if (!tokens) throw noCount();
    return tokens;
  };
}
