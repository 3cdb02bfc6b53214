// The panel's controls. A strategy that is switched off keeps its values, so this holds more than a `Strategy`.
import * as z from "zod/mini";
import {
  DEFAULT_KEPT_MESSAGES,
  DEFAULT_SUMMARY_TOKENS,
  DEFAULT_THINKING_TURNS,
  DEFAULT_TOOL_CLEARING,
  type Strategy,
} from "../../src/simulate/strategy";

export const STRATEGY_PARTS = ["page", "clearTools", "clearThinking", "keepLast", "summarize"] as const;
export type StrategyPart = (typeof STRATEGY_PARTS)[number];

const positive = z.int().check(z.positive());
const count = z.int().check(z.nonnegative());
const tools = z.array(z.string());
const settingsSchema = z.object({
  on: z.array(z.enum(STRATEGY_PARTS)),
  pageTokens: positive,
  pagedTools: z.nullable(tools),
  triggerType: z.enum(["input_tokens", "tool_uses"]),
  triggerTokens: positive,
  triggerUses: positive,
  keptUses: count,
  clearAtLeast: count,
  excludeTools: tools,
  clearInputs: z.union([z.boolean(), tools]),
  thinkingTurns: positive,
  keptMessages: positive,
  summaryThreshold: positive,
  summaryTokens: positive,
  /** What Recommend keeps the prompts within. */
  budget: z.nullable(positive),
  language: z.enum(["typescript", "python"]),
});
export type Settings = z.infer<typeof settingsSchema>;

/** Only what the user has set is saved. The rest follows the thread and its budgets. */
export const chosenSettingsSchema = z.partial(settingsSchema);
export type Adjust = (changed: Partial<Settings>) => void;

/** The API has no default for a trigger in tool uses. */
const TRIGGER_USES = 30;

/** The budget if the run passes it. Otherwise halfway up the run's growth, so that switching it on shows something. */
export function summaryThresholdFor(budget: number | null, first: number, peak: number): number {
  const usual = budget ?? DEFAULT_TOOL_CLEARING.trigger.value;
  if (peak > usual) return usual;
  const halfway = Math.max(1, Math.floor((first + peak) / 2));
  return halfway - (halfway % 10 ** Math.max(0, String(halfway).length - 2));
}

export function defaultSettings(
  run: Pick<Settings, "pageTokens" | "excludeTools" | "budget" | "summaryThreshold">,
): Settings {
  const { trigger, keep, clearAtLeast, clearInputs } = DEFAULT_TOOL_CLEARING;
  return {
    ...run,
    on: [],
    pagedTools: null,
    triggerType: trigger.type,
    triggerTokens: trigger.value,
    triggerUses: TRIGGER_USES,
    keptUses: keep,
    clearAtLeast,
    clearInputs,
    thinkingTurns: DEFAULT_THINKING_TURNS,
    keptMessages: DEFAULT_KEPT_MESSAGES,
    summaryTokens: DEFAULT_SUMMARY_TOKENS,
    language: "typescript",
  };
}

export function strategyOf(settings: Settings): Strategy {
  const { on, triggerType: type, clearAtLeast, excludeTools, clearInputs } = settings;
  const trigger = { type, value: type === "tool_uses" ? settings.triggerUses : settings.triggerTokens };
  const all: Required<Strategy> = {
    page: { tokens: settings.pageTokens, tools: settings.pagedTools },
    clearTools: { trigger, keep: settings.keptUses, clearAtLeast, excludeTools, clearInputs },
    clearThinking: { keep: settings.thinkingTurns },
    keepLast: { messages: settings.keptMessages },
    summarize: { threshold: settings.summaryThreshold, summaryTokens: settings.summaryTokens },
  };
  return Object.fromEntries(
    STRATEGY_PARTS.filter((part) => on.includes(part)).map((part) => [part, all[part]]),
  );
}

/** Sets the controls to a strategy. */
export function settingsFor(strategy: Strategy): Partial<Settings> {
  const { page, clearTools, clearThinking, keepLast, summarize } = strategy;
  return {
    on: STRATEGY_PARTS.filter((part) => strategy[part]),
    ...(page && { pageTokens: page.tokens, pagedTools: page.tools }),
    ...(clearTools && {
      triggerType: clearTools.trigger.type,
      [clearTools.trigger.type === "tool_uses" ? "triggerUses" : "triggerTokens"]: clearTools.trigger.value,
      keptUses: clearTools.keep,
      clearAtLeast: clearTools.clearAtLeast,
      excludeTools: clearTools.excludeTools,
      clearInputs: clearTools.clearInputs,
    }),
    ...(clearThinking && { thinkingTurns: clearThinking.keep }),
    ...(keepLast && { keptMessages: keepLast.messages }),
    ...(summarize && { summaryThreshold: summarize.threshold, summaryTokens: summarize.summaryTokens }),
  };
}
