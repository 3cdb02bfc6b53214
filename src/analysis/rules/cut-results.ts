import type { Cut } from "../../model/text-facts";
import type { ResultProfile } from "../results";
import { exactTokens, plural } from "../wording";
import { smallerResults } from "./remedies";
import { atResult, sizeText, type Fault, type Rule, type Run } from "./rule";

const FATES: Record<Cut["how"], string> = {
  refused: "was refused for its size",
  moved: "was moved to a file for its size",
  paged: "was cut, with a way to read on",
  lost: "was cut, with no way to get the rest",
};

export const resultCapped: Rule = {
  id: "result-capped",
  title: "Result refused, capped or moved to a file",
  ignore: "when the agent went on to read just the part that it needed.",
  find: (run) => cutResults(run, (how) => how !== "lost"),
};

export const resultCut: Rule = {
  id: "result-cut",
  title: "Result cut with no way to the rest",
  ignore: "when the rest is of no use, such as the middle of a build log.",
  find: (run) => cutResults(run, (how) => how === "lost"),
};

function cutResults(run: Run, isMeant: (how: Cut["how"]) => boolean): Fault[] {
  return run.results.flatMap((result): Fault[] => {
    const cut = result.block.facts?.cut;
    if (!cut || !isMeant(cut.how)) return [];
    // Agents also write this marker under a range that the model asked for.
    if (cut.how === "paged" && !result.overBudget) return [];
    const whole = wholeTokens(result, cut);
    return [
      {
        // With a way to the rest, that is the remedy at work.
        severity: cut.how === "paged" || cut.how === "moved" ? "info" : "warning",
        message: `A result of ${result.tool} ${FATES[cut.how]}. ${originalSize(cut, whole)} The model saw ${sizeText(result)}.`,
        ...smallerResults(run, result.tool),
        ...atResult(result),
        atStake: {
          tokens: whole ?? result.tokens,
          isEstimate: whole !== null || result.basis === "estimated",
          cost: null,
        },
      },
    ];
  });
}

/** A shorter result is mostly the agent's notice, and tells nothing of how densely the content tokenizes. */
const LEAST_SAMPLE = 1500;
/** Stands in where too little was shown to give a rate. */
const CHARACTERS_PER_TOKEN = 4;

/** Always an estimate: agents, too, only estimate tokens. */
function wholeTokens({ tokens: seen }: ResultProfile, { size, shown }: Cut): number | null {
  if (!size || size.unit === "lines") return null;
  const perCharacter = shown >= LEAST_SAMPLE ? seen / shown : 1 / CHARACTERS_PER_TOKEN;
  const stated = size.unit === "tokens" ? size.amount : Math.round(size.amount * perCharacter);
  return size.of === "whole" ? stated : stated + seen;
}

function originalSize({ size }: Cut, whole: number | null): string {
  if (!size) return "Its whole size is unknown.";
  if (whole === null)
    return `${size.of === "whole" ? "The whole was" : "It lacks"} ${plural(size.amount, "line")}.`;
  const tokens = `${exactTokens(whole, true)} tokens`;
  if (size.unit === "tokens") return `By the agent's own estimate the whole was ${tokens}.`;
  // A size in KB was rounded.
  const characters = `${exactTokens(size.amount, size.of === "whole")} characters`;
  return size.of === "whole"
    ? `The whole was ${characters}, ${tokens}.`
    : `It lacks ${characters}, so the whole was ${tokens}.`;
}
