import { codingAgent } from "../agents";
import type { BreakCause } from "../cache-breaks";
import { BREAK_CAUSES, exactTokens, plural } from "../wording";
import { groupBy } from "./group-by";
import { promptsStake } from "./prompts-stake";
import { addStakes, type Fault, type Rule } from "./rule";

const SELDOM =
  "Edit the history seldom and in large steps, since each edit has all that follows it sent anew.";
const STABLE = "Keep the start of the prompt the same from call to call, and put what changes at its end.";

const FOR_A_CODING_AGENT =
  "The agent does this by itself. A smaller context makes it cheaper, and so does leaving its tools and settings alone during a run.";

/** Null where the break is no fault, but the price of starting from another history. */
const REMEDIES: Record<BreakCause, string | null> = {
  expired:
    "Before a long pause, finish the task or compact. In your own agent, use a cache that lasts longer.",
  modelChange: "Change the model between tasks, while the context is small.",
  setupChanged:
    "Keep the system prompt and the tools fixed for a run. Put the time and other state in a message.",
  clearing: SELDOM,
  trimming: SELDOM,
  inferredDrop: SELDOM,
  historyChanged: STABLE,
  userMessage: STABLE,
  unknown: STABLE,
  compaction: null,
  rewind: null,
  reset: null,
};

/** Breaks that cost less than this share of all prompts are only noted, as are those that the user chose. */
const WARNING_SHARE = 0.05;
const CHOSEN: BreakCause[] = ["expired", "modelChange"];

export const cacheBreak: Rule = {
  id: "cache-break",
  title: "Cache break",
  ignore: "after a pause or a change of model that you chose.",
  find({ cacheBreaks, turns, format }) {
    const sent = promptsStake(turns);
    return [...groupBy(cacheBreaks, ({ cause }) => cause)].flatMap(([cause, breaks]): Fault[] => {
      const remedy = REMEDIES[cause];
      if (remedy === null) return [];
      const isMakers = codingAgent(format) !== undefined && !CHOSEN.includes(cause);
      const atStake = addStakes(
        breaks.map(({ lostTokens, extraCost }) => ({
          tokens: lostTokens,
          isEstimate: true,
          cost: extraCost,
        })),
      );
      // These tokens cost several times the average, so they rank as the tokens that the money would buy.
      const weight = atStake.cost && sent.cost ? (atStake.cost / sent.cost) * sent.tokens : atStake.tokens;
      const largest = breaks.reduce((most, next) => (next.lostTokens > most.lostTokens ? next : most));
      const when = breaks.length > 1 ? ` in ${plural(breaks.length, "turn")}, most of all in this one` : "";
      return [
        {
          severity:
            weight >= WARNING_SHARE * sent.tokens && !CHOSEN.includes(cause) && !isMakers
              ? "warning"
              : "info",
          message: `${exactTokens(atStake.tokens, true)} cached tokens were sent anew${when}, probably because ${BREAK_CAUSES[cause]}.`,
          remedy: isMakers ? FOR_A_CODING_AGENT : remedy,
          turn: largest.turn,
          atStake,
          weight,
        },
      ];
    });
  },
};
