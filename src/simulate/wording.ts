// What the view and the terminal say about a replay.
import { dollars, exactTokens, plural, shortTokens } from "../analysis/wording";
import type { Block, Thread } from "../model/transcript";
import type { Simulation } from "./simulate";
import type { Strategy } from "./strategy";

export const REPLAY_NOTE =
  "This is a replay of the same calls. It cannot see what the agent would do without what is removed.";

/** One line for each part of a strategy. */
export function describeStrategy(strategy: Strategy): string[] {
  const { page, keepLast, summarize, clearThinking, clearTools } = strategy;
  const lines = [
    page && `Page ${page.tools?.join(", ") ?? "all tools"} at ${exactTokens(page.tokens)} tokens`,
    keepLast && `Keep the opening message and the last ${plural(keepLast.messages, "message")}`,
    summarize &&
      `Past ${exactTokens(summarize.threshold)} tokens, summarise older history in ${exactTokens(summarize.summaryTokens)}`,
    clearThinking && `Keep the thinking of the last ${plural(clearThinking.keep, "assistant turn")}`,
    clearTools &&
      [
        `Past ${plural(clearTools.trigger.value, clearTools.trigger.type === "tool_uses" ? "tool use" : "token")}`,
        `clear all but the last ${plural(clearTools.keep, "result")}`,
        clearTools.clearInputs && "with their inputs",
        clearTools.clearAtLeast && `if that frees ${exactTokens(clearTools.clearAtLeast)} tokens`,
        clearTools.excludeTools.length && `never those of ${clearTools.excludeTools.join(", ")}`,
      ]
        .filter(Boolean)
        .join(", "),
  ];
  return lines.filter((line) => line !== undefined);
}

const LEAST_WORTHWHILE = 0.02;

/** Of the results that a replay cleared, how many the real run used afterwards, by the signs that it left. */
export function clearedAndUsed({ blocks }: Thread): { cleared: number; usedLater: number } {
  const stubs = blocks.filter(({ kind, edit }) => kind === "toolResults" && edit?.type === "cleared");
  const isUsedLater = ({ originId = -1, firstTurn }: Block): boolean =>
    (blocks[originId]?.use?.lastUsedTurn ?? 0) >= firstTurn;
  return { cleared: stubs.length, usedLater: stubs.filter(isUsedLater).length };
}

/** What the figures alone do not say, the most important first. */
export function replayWarnings(
  { baseline, simulated, allPagesRead, expected }: Simulation,
  strategy: Strategy,
): string[] {
  const [before, after] = [baseline.cost.dollars, simulated.cost.dollars];
  const { count, inputTokens } = simulated.summaryCalls;
  const editsHistory = (strategy.keepLast ?? strategy.summarize) !== undefined;
  const models = [...new Set(baseline.turns.map(({ model }) => model))];
  const strictModel = models.find((model) => model && refusesEditedHistory(model));
  const { cleared, usedLater } = clearedAndUsed(simulated.thread);
  const warnings = [
    expected &&
      expected.sentTokens > (1 - LEAST_WORTHWHILE) * baseline.sentTokens &&
      "Paging is not worth it here: the further calls would send about as much as it saves.",
    usedLater > 0 &&
      `At least ${exactTokens(usedLater)} of the ${plural(cleared, "cleared result")} were used later, so the agent would have to fetch them again.`,
    before !== null &&
      after !== null &&
      after > before &&
      simulated.sentTokens < baseline.sentTokens &&
      `This sends fewer tokens and costs ${dollars(after - before, true)} more: ` +
        (baseline.turns.some(({ cacheReadTokens }) => cacheReadTokens)
          ? "every edit to the history breaks the prompt cache from that point."
          : "the calls for summaries cost more than they save."),
    editsHistory &&
      strictModel &&
      `${strictModel} refuses a request whose history was changed before a thinking block. Drop the thinking blocks when you trim, or clear on the server instead.`,
    count > 0 &&
      `${plural(count, "summary call")} would read ${shortTokens(inputTokens, true)} tokens. That is in the cost, and not in the tokens sent.`,
    (strategy.clearTools ?? strategy.clearThinking) &&
      models.some((model) => model && !/claude/i.test(model)) &&
      "Clearing on the server is a feature of Anthropic's API. With this model, your own code has to do it.",
    strategy.page &&
      !allPagesRead &&
      "The pages are too many to replay the case where the agent reads them all.",
  ];
  return warnings.filter((warning) => typeof warning === "string" && warning !== "") as string[];
}

function refusesEditedHistory(model: string): boolean {
  const [, line, major, minor = 0] =
    /claude-(opus|sonnet|haiku|fable)-(\d)(?:[-.](\d))?(?!\d)/i.exec(model) ?? [];
  return Number(`${major ?? 0}.${minor}`) >= (line === "fable" ? 5.1 : 5.5);
}
