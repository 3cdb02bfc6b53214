import type { ResultProfile } from "../../src/analysis/results";
import { barOfTurn, type Bar } from "./bars";
import { centre, type Geometry } from "./scene";

/** A triangle over the first prompt that holds an over-budget result, or several that would overlap. */
export interface Mark {
  x: number;
  y: number;
  /** Largest first. */
  results: [ResultProfile, ...ResultProfile[]];
}

export const MARK_RADIUS = 5;
const LEAST_DISTANCE = 16;
const LIFT = 9;
const REACH = 8;

/** `results` are in the order they were returned. */
export function placeMarks(results: ResultProfile[], bars: Bar[], geometry: Geometry): Mark[] {
  const marks: Mark[] = [];
  for (const result of results) {
    const bar = result.overBudget && result.prompts > 0 && barOfTurn(bars, result.block.firstTurn);
    if (!bar) continue;
    const x = centre(geometry.span(bar));
    const previous = marks.at(-1);
    if (previous && x - previous.x < LEAST_DISTANCE) previous.results.push(result);
    else marks.push({ x, y: 0, results: [result] });
  }

  const tops = bars.map((bar) => ({ x: centre(geometry.span(bar)), y: geometry.y(bar.height) }));
  for (const mark of marks) {
    mark.results.sort((a, b) => b.tokens - a.tokens);
    const beneath = tops.filter(({ x }) => Math.abs(x - mark.x) <= MARK_RADIUS);
    mark.y = Math.min(...beneath.map(({ y }) => y)) - LIFT;
  }
  return marks;
}

export function markAt(marks: Mark[], x: number, y: number): Mark | undefined {
  return marks.find((mark) => Math.abs(mark.x - x) <= REACH && Math.abs(mark.y - y) <= REACH);
}
