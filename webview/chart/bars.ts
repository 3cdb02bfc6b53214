import type { ComposedTurn } from "../../src/analysis/composition";
import type { Part } from "../../src/model/transcript";
import { rangeLength, type TurnRange } from "./range";

/** From the bottom up: what changes least lies lowest, and tool results draw the skyline. */
const STACK: Part[] = [
  "unlogged",
  "system",
  "tools",
  "summary",
  "injected",
  "user",
  "assistant",
  "thinking",
  "toolCalls",
  "toolResults",
];

/** One turn, or several where there are more turns than room. It shows the largest, so no peak is lost. */
export interface Bar extends TurnRange {
  turn: ComposedTurn;
  /** The sum of the parts on show. */
  height: number;
}

export function stackHeight(turn: ComposedTurn, parts: Part[]): number {
  return parts.reduce((sum, part) => sum + turn.composition[part], 0);
}

export function bucketTurns(turns: ComposedTurn[], range: TurnRange, parts: Part[], mostBars: number): Bar[] {
  const turnsPerBar = Math.ceil(rangeLength(range) / Math.max(1, mostBars));
  const bars: Bar[] = [];
  for (let first = range.first; first <= range.last; first += turnsPerBar) {
    const last = Math.min(range.last, first + turnsPerBar - 1);
    const turn = turns.slice(first - 1, last).reduce((a, b) => (b.total > a.total ? b : a));
    bars.push({ first, last, turn, height: stackHeight(turn, parts) });
  }
  return bars;
}

export function barOfTurn(bars: Bar[], turn: number): Bar | undefined {
  const [start] = bars;
  const bar = start && bars[Math.floor((turn - start.first) / rangeLength(start))];
  return bar && turn <= bar.last ? bar : undefined;
}

/** The parts that some turn has, from the bottom up. */
export function presentParts(turns: ComposedTurn[]): Part[] {
  return STACK.filter((part) => turns.some(({ composition }) => composition[part] > 0));
}
