// What a replay changes. It is plain data, so the view, the editor and the command line can pass it around.
import * as z from "zod";

const positive = z.int().positive();
const count = z.int().nonnegative();
const tools = z.array(z.string());

const paging = z.object({
  tokens: positive,
  /** Null for all tools. */
  tools: tools.nullable(),
});

const summarizing = z.object({
  /** The size of a prompt above which its older history is replaced. */
  threshold: positive,
  summaryTokens: positive,
});

/** Anthropic's `clear_thinking_20251015`. */
const thinkingClearing = z.object({
  /** Assistant turns, each with its whole tool loop. */
  keep: positive,
});

/** Anthropic's `clear_tool_uses_20250919`. */
const toolClearing = z.object({
  trigger: z.object({ type: z.enum(["input_tokens", "tool_uses"]), value: positive }),
  keep: count,
  /** 0 for no least amount. */
  clearAtLeast: count,
  excludeTools: tools,
  /** For all tools, or for those named. */
  clearInputs: z.union([z.boolean(), tools]),
});

/** Any mix. They apply in this order, as they would in an agent: its tools, its own code, then the provider. */
export const strategySchema = z.object({
  page: paging.optional(),
  keepLast: z.object({ messages: positive }).optional(),
  summarize: summarizing.optional(),
  clearThinking: thinkingClearing.optional(),
  clearTools: toolClearing.optional(),
});
