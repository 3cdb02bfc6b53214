import type { ComposedTurn } from "../../src/analysis/composition";
import type { Part } from "../../src/model/transcript";
import { presentParts } from "../chart/bars";

/** Where each part of a turn starts and ends, as shares of `scale`, in the full chart's order. */
export function stackOf(turn: ComposedTurn, scale: number): { part: Part; from: number; to: number }[] {
  let tokens = 0;
  return presentParts([turn]).map((part) => {
    const from = tokens / scale;
    tokens += turn.composition[part];
    return { part, from, to: tokens / scale };
  });
}

export const asPercent = (share: number): string => `${100 * share}%`;
