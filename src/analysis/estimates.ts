import { PARTS, type Part, type Thread } from "../model/transcript";
import { partSizes, type ComposedTurn } from "./composition";

/** Up to this share of a sum may be estimates before the sum is marked as one. */
const NEGLIGIBLE_SHARE = 0.02;

/** Whether a part, added up over these turns, rests on estimates. */
export type PartIsEstimate = (part: Part, turns: ComposedTurn[]) => boolean;

export function partEstimates(thread: Thread): PartIsEstimate {
  const estimatedBlocks = thread.blocks.filter(({ basis }) => basis === "estimated");
  const estimates = partSizes(estimatedBlocks, thread.turns.length);
  return (part, turns) => {
    // What is unlogged is a remainder, so every estimate bears on it.
    const sources = part === "unlogged" ? PARTS.filter((other) => other !== part) : [part];
    let [estimated, total] = [0, 0];
    for (const { index, composition } of turns) {
      total += composition[part];
      for (const source of sources) estimated += estimates[source][index - 1] ?? 0;
    }
    return estimated > NEGLIGIBLE_SHARE * total;
  };
}
