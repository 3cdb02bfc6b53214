// Agents that call models through LiteLLM save its Chat response, with Anthropic's cache figures beside OpenAI's.
import type { Usage } from "../model/draft";
import type { Reply } from "./dialects/dialect";
import { readReply } from "./dialects/read";
import { asCount } from "./figures";
import { asObject } from "./json";

export function readLiteLlmReply(response: unknown): Reply | undefined {
  const reply = readReply(asObject(response));
  if (!reply) return undefined;
  const usage = asObject(asObject(response).usage);
  const cacheRead = reply.usage.cacheRead ?? asCount(usage.cache_read_input_tokens);
  const details = asObject(usage.prompt_tokens_details);
  const cacheWrite =
    asCount(usage.cache_creation_input_tokens ?? details.cache_creation_tokens) ?? reply.usage.cacheWrite;
  const cacheWriteHour =
    asCount(asObject(details.cache_creation_token_details).ephemeral_1h_input_tokens) ??
    reply.usage.cacheWriteHour;
  return { ...reply, usage: withWholePrompt({ ...reply.usage, cacheRead, cacheWrite, cacheWriteHour }) };
}

/** Some versions leave what was written to the cache out of the prompt, which is then smaller than its parts. */
export function withWholePrompt(usage: Usage): Usage {
  const { input, cacheRead, cacheWrite } = usage;
  if (!input || !cacheWrite || input >= (cacheRead ?? 0) + cacheWrite) return usage;
  return { ...usage, input: input + cacheWrite };
}
