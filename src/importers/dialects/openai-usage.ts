import type { Usage } from "../../model/draft";
import { asCount } from "../figures";
import { asObject } from "../json";

/** Chat and Responses report the same figures under two sets of names. */
export function readOpenAiUsage(value: unknown): Usage {
  const usage = asObject(value);
  const inputDetails = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const outputDetails = asObject(usage.completion_tokens_details ?? usage.output_tokens_details);
  return {
    input: asCount(usage.prompt_tokens ?? usage.input_tokens),
    output: asCount(usage.completion_tokens ?? usage.output_tokens),
    thinking: asCount(outputDetails.reasoning_tokens),
    cacheRead: asCount(inputDetails.cached_tokens),
    cacheWrite: asCount(inputDetails.cache_write_tokens),
  };
}
