import type { ComposedTurn } from "../analysis/composition";
import type { ThreadProfile } from "../analysis/profile";
import { shortTokens } from "../analysis/wording";
import { styled, terminalWidth } from "./terminal";

const ROWS = 10;
const AXIS_WIDTH = 8;
const MAX_BAR_WIDTH = 4;

const UNLOGGED = styled("dim", "░");
const MESSAGES = "▒";
const RESULTS = styled("blue", "█");
const OVER_BUDGET = styled("yellow", "▼");

/** A stacked chart in three bands. Where turns outnumber columns, a column shows the largest of its turns. */
export function textChart({ turns, results, peak }: ThreadProfile): string[] {
  if (!peak?.total) return [];
  const room = terminalWidth() - AXIS_WIDTH - 2;
  const turnsPerBar = Math.ceil(turns.length / room);
  const barWidth = Math.min(MAX_BAR_WIDTH, Math.max(1, Math.floor(room / turns.length)));
  const marked = new Set(results.filter(({ overBudget }) => overBudget).map(({ block }) => block.firstTurn));

  const bars: string[][] = [];
  for (let start = 0; start < turns.length; start += turnsPerBar) {
    const group = turns.slice(start, start + turnsPerBar);
    const largest = group.reduce((a, b) => (b.total > a.total ? b : a));
    const cells = barCells(largest, peak.total);
    bars.push(group.some(({ index }) => marked.has(index)) ? [...cells, OVER_BUDGET] : cells);
  }

  const gap = barWidth > 2 ? " " : "";
  const draw = (cell = " "): string =>
    cell === OVER_BUDGET ? cell + " ".repeat(barWidth - 1) : cell.repeat(barWidth - gap.length) + gap;
  const label = (text: string): string => text.padStart(AXIS_WIDTH);
  const lines: string[] = [];
  for (let row = ROWS; row >= 0; row--) {
    const top = row === ROWS - 1 ? shortTokens(peak.total, peak.reportedInputTokens === null) : "";
    lines.push(`${label(top)} ${top ? "┤" : "│"}${bars.map((bar) => draw(bar[row])).join("")}`.trimEnd());
  }
  const width = bars.length * barWidth;
  return [
    ...lines,
    `${label("0")} └${"─".repeat(width)}`,
    `${label("turn")}  1${turns.length > 1 ? String(turns.length).padStart(width - 1 - gap.length) : ""}`,
    `${label("")}  ${RESULTS} tool results  ${MESSAGES} other content  ${UNLOGGED} unlogged  ${OVER_BUDGET} over budget`,
  ];
}

/** From the bottom up. */
function barCells({ total, composition }: ComposedTurn, peak: number): string[] {
  const height = (tokens: number): number => Math.round((ROWS * tokens) / peak);
  return Array.from({ length: Math.max(1, height(total)) }, (_, row) => {
    if (row < height(composition.unlogged)) return UNLOGGED;
    return row < height(total - composition.toolResults) ? MESSAGES : RESULTS;
  });
}
