// Paying less for the same tokens.
import { codingAgent } from "../analysis/agents";
import { cacheMinutes } from "../analysis/cache-breaks";
import { windowCharge } from "../analysis/cost";
import { plural } from "../analysis/wording";
import type { Turn } from "../model/transcript";
import { LEFT_BY_COMPACTION } from "../simulate/compact";
import { runOf } from "../simulate/simulate";
import type { Lever, Words } from "./lever";

/** Anthropic caches no shorter prompt on any model. */
const LEAST_CACHED = 4096;

/** Other providers cache unasked. */
const turnOn: Lever = (advised) => {
  const { thread, agent } = advised;
  const isUncached = (turn: Turn): boolean =>
    turn.model?.includes("claude") === true && !turn.cacheReadTokens && !turn.cacheWriteTokens;
  if (codingAgent(agent) || thread.turns.length < 2 || !thread.turns.every(isUncached)) return [];
  const edits = new Set(thread.blocks.map(({ lastTurn }) => lastTurn + 1));
  const turns = thread.turns.map((turn, at): Turn => {
    const [before, charge] = [thread.turns[at - 1], windowCharge(turn)];
    if (!charge || charge.input < LEAST_CACHED) return turn;
    const isWarm =
      before &&
      !edits.has(turn.index) &&
      (turn.time ?? 0) - (before.time ?? 0) <= 60_000 * cacheMinutes(turn);
    const held = isWarm ? Math.min(before.reportedInputTokens ?? 0, charge.input) : 0;
    const cacheRead = held < LEAST_CACHED ? 0 : held;
    const cached = { ...charge, cacheRead, cacheWrite: charge.input - cacheRead };
    return { ...turn, charges: turn.charges.map((other) => (other === charge ? cached : other)) };
  });
  const words = (): Words => ({
    title: "Turn the prompt cache on",
    how: "No call read from the cache or wrote to it, so each paid in full for the whole history. The model sees the same.",
    copy: [{ where: "each request to Anthropic", text: '"cache_control": {"type": "ephemeral"}' }],
  });
  return [{ kind: "cache", target: null, saves: advised.savedBy(runOf({ ...thread, turns })), words }];
};

/** After a compaction, only what it leaves has to be written to the cache again. */
const pauses: Lever = ({ cacheBreaks, turns, agent }) => {
  const left = (turns[0]?.total ?? 0) + LEFT_BY_COMPACTION;
  const cold = cacheBreaks.filter(({ cause, lostTokens }) => cause === "expired" && lostTokens > 2 * left);
  const command = codingAgent(agent)?.compact;
  const first = turns[(cold[0]?.turn ?? 0) - 2];
  if (!first || !command) return [];
  const cost = cold.reduce(
    (sum, { extraCost, lostTokens }) => sum + (extraCost ?? 0) * (1 - left / lostTokens),
    0,
  );
  const minutes = cacheMinutes(first);
  const words = ({ times = 0 }): Words => ({
    title: "Compact before a pause",
    how: `The prompt cache goes cold after ${minutes} minutes, and a large context was then paid for in full ${times === 1 ? "once" : plural(times, "time")}. Type ${command} before you leave, or start afresh when you are back.`,
  });
  return [
    {
      kind: "pause",
      isHabit: true,
      target: null,
      saves: { sentTokens: 0, cost },
      counts: { times: cold.length },
      words,
    },
  ];
};

export const cacheLevers = [turnOn, pauses];
