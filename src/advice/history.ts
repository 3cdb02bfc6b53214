// Making the history shorter: a compaction in a coding agent, and clearing in an agent of one's own.
import { codingAgent } from "../analysis/agents";
import { exactTokens, plural, shortTokens } from "../analysis/wording";
import { compactAtMessages, LEFT_BY_COMPACTION } from "../simulate/compact";
import { contextManagement } from "../simulate/context-management";
import { unrepeatableTools } from "../simulate/recommend";
import { reprice } from "../simulate/reprice";
import { replay, runOf } from "../simulate/simulate";
import { DEFAULT_THINKING_TURNS, DEFAULT_TOOL_CLEARING, type Strategy } from "../simulate/strategy";
import { clearedAndUsed } from "../simulate/wording";
import type { AdvisedThread, Candidate, Lever, Words } from "./lever";

const COMPACT_PAST = [200_000, 150_000, 100_000];
const CLEAR_PAST = [100_000, 60_000, 30_000];
const KEPT_RESULTS = 5;
/** Past this share of cleared results that were used later, the agent would spend the saving on reading them again. */
const MOST_USED_LATER = 0.25;
const MOST_TURNS_NAMED = 5;

const compact: Lever = (advised) =>
  COMPACT_PAST.flatMap((threshold): Candidate[] => {
    const { thread, peak, agent } = advised;
    const edited = (peak?.total ?? 0) > threshold ? compactAtMessages(thread, threshold) : thread;
    const turns = edited.blocks.flatMap(({ edit, firstTurn }) => (edit?.type === "summary" ? firstTurn : []));
    if (turns.length === 0) return [];
    const words = ({ times = 0, threads = 0 }): Words => {
      const where =
        threads === 1 && times <= MOST_TURNS_NAMED
          ? `before ${times > 1 ? "turns" : "turn"} ${turns.join(", ")}`
          : `${plural(times, "time")}${threads > 1 ? `, in ${plural(threads, "run")}` : ""}`;
      const command = codingAgent(agent)?.compact;
      const step = command
        ? `type ${command} before your next message`
        : "have the history summarised before the next message";
      return {
        title: `Compact once the context passes ${shortTokens(threshold)} tokens`,
        how: `At that size, ${step}, or start afresh if the task is a new one. That would have paid ${where}, if each leaves ${shortTokens(LEFT_BY_COMPACTION)} tokens above the first prompt. A summary loses detail, which no replay shows.`,
      };
    };
    const saves = advised.savedBy(runOf(reprice(thread, edited)));
    return [
      {
        kind: "compact",
        target: null,
        form: threshold,
        saves,
        counts: { times: turns.length, threads: 1 },
        words,
      },
    ];
  });

/** Only the code that calls Anthropic's API can ask for it. */
const canClear = ({ agent, turns }: AdvisedThread): boolean =>
  !codingAgent(agent) && turns.some(({ model }) => model?.includes("claude"));

function clearing(advised: AdvisedThread, target: string, title: string, strategy: Strategy): Candidate {
  const replayed = runOf(replay(advised.thread, strategy));
  const copy = [
    { where: "the request, as context_management", text: JSON.stringify(contextManagement(strategy)) },
  ];
  const words = ({ cleared = 0, usedLater = 0 }): Words | null => {
    if (usedLater > MOST_USED_LATER * cleared) return null;
    const use =
      usedLater > 0
        ? ` At least ${exactTokens(usedLater)} of the ${plural(cleared, "cleared result")} would have been needed again.`
        : "";
    return {
      title,
      how: `The API does it: in the editor, run Add Context Editing to a Call.${use}`,
      copy,
      strategy,
    };
  };
  return {
    kind: "clear",
    target,
    saves: advised.savedBy(replayed),
    counts: clearedAndUsed(replayed.thread),
    words,
  };
}

const clearResults: Lever = (advised) =>
  CLEAR_PAST.filter((value) => canClear(advised) && (advised.peak?.total ?? 0) > value).map((value) => {
    const clearTools = {
      ...DEFAULT_TOOL_CLEARING,
      trigger: { type: "input_tokens", value } as const,
      keep: KEPT_RESULTS,
      clearAtLeast: value / 5,
      excludeTools: unrepeatableTools(advised.thread),
    };
    const title = `Clear old tool results past ${shortTokens(value)} tokens`;
    return { ...clearing(advised, "results", title, { clearTools }), form: value };
  });

const clearThinking: Lever = (advised) =>
  canClear(advised) && advised.turns.some(({ composition }) => composition.thinking > 0)
    ? [
        clearing(advised, "thinking", "Clear old thinking", {
          clearThinking: { keep: DEFAULT_THINKING_TURNS },
        }),
      ]
    : [];

export const historyLevers = [compact, clearResults, clearThinking];
