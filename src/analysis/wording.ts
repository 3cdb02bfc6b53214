// How figures and parts are written, so that the editor and the terminal agree.
import type { ContextEvent, Part } from "../model/transcript";

export const PART_NAMES: Record<Part, string> = {
  system: "System prompt",
  tools: "Tool definitions",
  user: "User messages",
  assistant: "Assistant replies",
  thinking: "Thinking",
  toolCalls: "Tool calls",
  toolResults: "Tool results",
  injected: "Injected text",
  summary: "Summary",
  unlogged: "Unlogged",
};

export const EVENT_NAMES: Record<ContextEvent, string> = {
  compaction: "Compaction",
  clearing: "Old results cleared",
  trimming: "History trimmed by the client",
  rewind: "Rewind",
  reset: "Context emptied",
  modelChange: "Model changed",
  inferredDrop: "Old context dropped (inferred)",
};

const whole = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const mark = (estimated: boolean): string => (estimated ? "~" : "");

/** 52,310, or ~52,310 for an estimate. */
export function exactTokens(tokens: number, estimated = false): string {
  return mark(estimated) + whole.format(tokens);
}

/** 52.3k, or ~52.3k for an estimate. */
export function shortTokens(tokens: number, estimated = false): string {
  return mark(estimated) + compact.format(tokens).replace("K", "k");
}

/** Never rounds a part to nothing or to the whole. */
export function percent(part: number, total: number, estimated = false): string {
  const share = total > 0 ? (100 * part) / total : 0;
  if (share > 0 && share < 1) return "<1%";
  if (share > 99 && share < 100) return ">99%";
  return `${mark(estimated)}${Math.round(share)}%`;
}

export function plural(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}
