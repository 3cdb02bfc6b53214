import { canBeReadAgain } from "../analysis/tool-effects";
import type { Thread } from "../model/transcript";
import { editBlocks } from "./simulate";
import {
  DEFAULT_SUMMARY_TOKENS,
  DEFAULT_THINKING_TURNS,
  DEFAULT_TOOL_CLEARING,
  type Strategy,
} from "./strategy";

export interface Recommendation {
  /** Empty for "change nothing". */
  strategy: Strategy;
  /** False when no mix keeps the run within the budget. The strategy then comes closest. */
  fits: boolean;
  /** For the user. */
  reason: string;
}

interface Trial {
  strategy: Strategy;
  peak: number;
  sentTokens: number;
}

const PAGE_SIZES = [32_000, 16_000, 8000, 4000, 2000, 1000];
const KEPT_USES = [100, 50, 20, 10, 5, 3];
/** A clearing that frees less than this share of the budget is not worth breaking the cache for. */
const LEAST_SHARES = [0.1, 0];

/**
 * The mix that removes least and keeps every prompt within `budget`. A replay cannot see what lost information
 * costs, so paging and clearing what can be read again come first, and a summary only if they are not enough.
 */
export function recommend(thread: Thread, budget: number): Recommendation {
  const unchanged = trial(thread, {});
  if (unchanged.peak <= budget)
    return { strategy: {}, fits: true, reason: "Change nothing: every prompt is within the budget." };

  const mixes = recoverableMixes(thread, budget);
  const recoverable = mixes.map((strategy) => trial(thread, strategy));
  const best = removesLeast(recoverable, budget);
  if (best)
    return {
      strategy: best.strategy,
      fits: true,
      reason: "This removes least, and only what the agent can read again.",
    };

  const clearThinking = { keep: DEFAULT_THINKING_TURNS };
  const hasThinking = thread.blocks.some(({ kind }) => kind === "thinking");
  const thoughtless = hasThinking ? mixes.map((mix) => trial(thread, { ...mix, clearThinking })) : [];
  const nextBest = removesLeast(thoughtless, budget);
  if (nextBest) {
    const reason =
      "Paging and clearing results are not enough. Old thinking goes too, and the conversation stays.";
    return { strategy: nextBest.strategy, fits: true, reason };
  }

  const summarize = { threshold: budget, summaryTokens: DEFAULT_SUMMARY_TOKENS };
  const summarizing = pagings(thread).map((page) => trial(thread, { ...page, summarize }));
  const fallback = removesLeast(summarizing, budget);
  if (fallback) {
    const reason =
      "Paging and clearing are not enough: too much of the context cannot be read again. That part is summarised.";
    return { strategy: fallback.strategy, fits: true, reason };
  }
  const closest = [...recoverable, ...summarizing].reduce((a, b) => (b.peak < a.peak ? b : a), unchanged);
  const reason =
    "No mix keeps every prompt within the budget: the system prompt, the tools, unlogged context and the latest round are too large.";
  return {
    strategy: closest.strategy,
    fits: false,
    reason: closest === unchanged ? reason : `${reason} This comes closest.`,
  };
}

/** The tools of a run whose results must not be cleared. */
export function unrepeatableTools(thread: Thread): string[] {
  return toolsOf(thread).filter((tool) => !canBeReadAgain(tool));
}

function toolsOf({ blocks }: Thread, over = -1): string[] {
  const results = blocks.filter(({ result, tokens }) => result && tokens > over);
  return [...new Set(results.map(({ label }) => label))].sort();
}

/** No paging first. A paged result is stored whole, so any tool's can be read again. */
function pagings(thread: Thread): Strategy[] {
  const sizes = PAGE_SIZES.map((tokens) => ({ tokens, tools: toolsOf(thread, tokens) }));
  return [{}, ...sizes.filter(({ tools }) => tools.length > 0).map((page) => ({ page }))];
}

function recoverableMixes(thread: Thread, budget: number): Strategy[] {
  const trigger = { type: "input_tokens", value: budget } as const;
  const common = { ...DEFAULT_TOOL_CLEARING, trigger, excludeTools: unrepeatableTools(thread) };
  const clearings = LEAST_SHARES.flatMap((share) =>
    KEPT_USES.map((keep) => ({ clearTools: { ...common, keep, clearAtLeast: Math.round(share * budget) } })),
  );
  return [{}, ...clearings].flatMap((clearing) =>
    pagings(thread).map((paging) => ({ ...paging, ...clearing })),
  );
}

/** Of equals the first, which is the simpler. */
function removesLeast(trials: Trial[], budget: number): Trial | undefined {
  return trials.filter(({ peak }) => peak <= budget).sort((a, b) => b.sentTokens - a.sentTokens)[0];
}

function trial(thread: Thread, strategy: Strategy): Trial {
  const changes = new Float64Array(thread.turns.length + 2);
  for (const { tokens, firstTurn, lastTurn } of editBlocks(thread, strategy).blocks) {
    if (lastTurn < firstTurn) continue;
    changes[firstTurn] = (changes[firstTurn] ?? 0) + tokens;
    changes[lastTurn + 1] = (changes[lastTurn + 1] ?? 0) - tokens;
  }
  let [held, peak, sentTokens] = [0, 0, 0];
  for (const { index, unlogged } of thread.turns) {
    held += changes[index] ?? 0;
    peak = Math.max(peak, held + unlogged);
    sentTokens += held + unlogged;
  }
  return { strategy, peak, sentTokens };
}
