// Reads the chart through the hooks that the view leaves for tests.
import type { Locator } from "playwright-core";

/** An over-budget mark, in CSS pixels of the canvas. */
export interface Mark {
  x: number;
  y: number;
  turn: number;
}

export async function marksOf(chart: Locator): Promise<Mark[]> {
  return JSON.parse((await chart.getAttribute("data-marks")) ?? "[]") as Mark[];
}

export async function clickMark(chart: Locator, turn: number): Promise<void> {
  // This waits for the layout, which moves the marks for a few frames after the first drawing.
  await chart.hover();
  const mark = (await marksOf(chart)).find((candidate) => candidate.turn === turn);
  if (!mark) throw new Error(`The chart has no mark at turn ${turn}.`);
  await chart.click({ position: { x: mark.x, y: mark.y } });
}
