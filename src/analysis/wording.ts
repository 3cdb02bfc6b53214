// How figures and parts are written, so that the editor and the terminal agree.
import type { ContextEvent, Part, Turn } from "../model/transcript";
import type { BreakCause } from "./cache-breaks";
import type { RunCost } from "./cost";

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

export const BREAK_CAUSES: Record<BreakCause, string> = {
  compaction: "the history was compacted",
  clearing: "old results were cleared",
  trimming: "the client trimmed the history",
  rewind: "the conversation was rewound",
  reset: "the context was emptied",
  modelChange: "the model changed",
  inferredDrop: "old context was dropped",
  expired: "the cache expired during a pause",
  setupChanged: "the system prompt or the tools changed",
  historyChanged: "part of the history was changed or dropped",
  userMessage: "the history was rewritten at a new user message, as when old thinking is dropped",
  unknown: "something changed that the file does not show",
};

export const WINDOW_SOURCES: Record<NonNullable<Turn["windowSource"]>, string> = {
  file: "from the file",
  model: "listed for the model",
  user: "set by you",
};

/** Made on first use: a process's first one takes 15 ms, which activation should not wait for. */
function numberFormat(options?: Intl.NumberFormatOptions): { format(value: number): string } {
  let made: Intl.NumberFormat | undefined;
  return { format: (value) => (made ??= new Intl.NumberFormat("en-US", options)).format(value) };
}

const whole = numberFormat();
const compact = numberFormat({ notation: "compact", maximumSignificantDigits: 3 });
const cents = numberFormat({ style: "currency", currency: "USD" });
const fractions = numberFormat({
  style: "currency",
  currency: "USD",
  minimumSignificantDigits: 2,
  maximumSignificantDigits: 2,
});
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

/** +12%, −0.4% or "no change". Never rounds a change to nothing or to the whole. */
export function percentChange(before: number, after: number): string {
  if (after === before) return "no change";
  if (before === 0) return "new";
  const share = (100 * Math.abs(after - before)) / before;
  if (share < 0.01) return "almost no change";
  const isNearlyAll = share > 99 && share < 100;
  const figure =
    share < 1 ? Number(share.toPrecision(1)) : isNearlyAll ? Math.floor(10 * share) / 10 : Math.round(share);
  return `${after > before ? "+" : "−"}${figure}%`;
}

export function unexplainedWords(tokens: number): string {
  return `${exactTokens(Math.abs(tokens), true)} tokens ${tokens > 0 ? "entered" : "left"}, and the file gives no reason.`;
}

export function plural(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** $12.34, $0.061 or ~$0.0042. Never rounds a cost to nothing. */
export function dollars(amount: number | null, estimated = false): string {
  if (amount === null) return "unknown";
  return amount > 0 && amount < 0.0001 ? "<$0.0001" : dollarFigure(amount, estimated);
}

/** "at least $0.07" for a lower bound, and otherwise as `dollars`. */
export function leastDollars(amount: number | null, isLowerBound: boolean, estimated = false): string {
  return amount !== null && isLowerBound
    ? `at least ${dollarFigure(amount, estimated)}`
    : dollars(amount, estimated);
}

/** A figure however small, since a lower bound cannot be "less than" something. */
export function dollarFigure(amount: number, estimated = false): string {
  return mark(estimated) + (amount === 0 || Math.abs(amount) >= 0.1 ? cents : fractions).format(amount);
}

/** Whatever a log leaves out can only add to the cost. */
export function runDollars(cost: RunCost): string {
  return leastDollars(cost.dollars, cost.isEstimate || cost.unpricedTurns > 0);
}

/** 840 ms, 12.3 s or 4 min 5 s. */
export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${whole.format(Math.floor(seconds / 60))} min ${seconds % 60} s`;
}
