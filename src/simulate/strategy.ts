// Only the schema's types are imported, so a replay loads no validator.
import type * as z from "zod";
import type { strategySchema } from "./strategy-schema";

export type Strategy = z.infer<typeof strategySchema>;
export type Paging = NonNullable<Strategy["page"]>;
export type Summarizing = NonNullable<Strategy["summarize"]>;
export type ThinkingClearing = NonNullable<Strategy["clearThinking"]>;
export type ToolClearing = NonNullable<Strategy["clearTools"]>;

/** The API's own. */
export const DEFAULT_TOOL_CLEARING: ToolClearing = {
  trigger: { type: "input_tokens", value: 100_000 },
  keep: 3,
  clearAtLeast: 0,
  excludeTools: [],
  clearInputs: false,
};
export const DEFAULT_THINKING_TURNS = 1;
export const DEFAULT_KEPT_MESSAGES = 12;
export const DEFAULT_SUMMARY_TOKENS = 400;
/** The paging helper makes no smaller pages. */
export const MIN_PAGE_TOKENS = 200;
