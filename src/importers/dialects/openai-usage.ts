import type { Usage } from "../../model/draft";
import { asCount, asService } from "../figures";
import { asObject } from "../json";
import { wholeUsage } from "./framework-usage";

/** Chat and Responses report the same figures under two sets of names, and compatible providers add their own. */
export function readOpenAiUsage(value: unknown, serviceTier?: unknown): Usage {
  const usage = asObject(value);
  const inputDetails = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const outputDetails = asObject(usage.completion_tokens_details ?? usage.output_tokens_details);
  const reported = {
    input: asCount(usage.prompt_tokens ?? usage.input_tokens),
    output: asCount(usage.completion_tokens ?? usage.output_tokens),
    thinking: asCount(outputDetails.reasoning_tokens),
    cacheRead: largestOf(
      inputDetails.cached_tokens,
      // Moonshot and Together; DeepSeek; Mistral; Claude behind a gateway.
      usage.cached_tokens,
      usage.prompt_cache_hit_tokens,
      usage.num_cached_tokens,
      usage.cache_read_input_tokens,
    ),
    cacheWrite: largestOf(
      inputDetails.cache_write_tokens,
      // Qwen; LiteLLM; Claude behind a gateway.
      inputDetails.cache_creation_input_tokens,
      inputDetails.cache_creation_tokens,
      usage.cache_creation_input_tokens,
    ),
    service: asService(serviceTier),
  };
  const [read, written] = [reported.cacheRead ?? 0, reported.cacheWrite ?? 0];
  // Older versions of LiteLLM count what was read from the cache, and leave out what was written to it.
  if (reported.input && read > 0 && read <= reported.input && reported.input < read + written)
    reported.input += written;
  return wholeUsage(reported, asCount(usage.total_tokens));
}

/** A gateway may fill the usual field with a zero, beside the provider's own. */
function largestOf(...values: unknown[]): number | null {
  const counts = values.map(asCount).filter((count) => count !== null);
  return counts.length > 0 ? Math.max(...counts) : null;
}
