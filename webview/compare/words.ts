import type { Change, ComparedRun, Comparison, Figure } from "../../src/analysis/comparison";
import { exactTokens, percent, plural, shortTokens } from "../../src/analysis/wording";
import { SIDES, type ComparedPair, type Side } from "../../src/view/compare-protocol";

export const SIDE_NAMES: Record<Side, string> = { before: "Before", after: "After" };

export type Write = (figure: Figure) => string;

export const short: Write = ({ value, estimated }) =>
  value === null ? "unknown" : shortTokens(value, estimated);
export const exact: Write = ({ value, estimated }) =>
  value === null ? "unknown" : exactTokens(value, estimated);

/** One sentence. It reports what happened, and claims no cause. */
export function outcome({ peak, run: { sentTokens, cost } }: Comparison): string {
  const [first, second] = [`The peak ${movement(peak)}`, `tokens sent ${movement(sentTokens)}`];
  if (cost.difference.value === null) return `${first} and ${second}; the change in cost is unknown.`;
  return `${first}, ${second} and the ${cost.difference.estimated ? "known " : ""}cost ${movement(cost)}.`;
}

function movement({ before, difference: { value, estimated } }: Change): string {
  if (!value) return estimated ? "stayed about the same" : "stayed the same";
  if (!before.value) return "rose from nothing";
  return `${value < 0 ? "fell" : "rose"} ${percent(Math.abs(value), before.value, estimated)}`;
}

/** What bears on the figures, and what they leave out. */
export function notesOn({ comparison, contexts }: ComparedPair): string[] {
  const warned = SIDES.filter((side) => contexts[side].warnings > 0).map(
    (side) =>
      `Reading the ${side} run gave ${plural(contexts[side].warnings, "warning")}, which its chart lists.`,
  );
  return [...comparison.notes, ...warned];
}

/** Undefined once the run has ended. */
export function turnFigure({ curve }: ComparedRun, turn: number): Figure | undefined {
  const point = curve[turn - 1];
  return point && { value: point.tokens, estimated: point.estimated };
}

/** "up 6,120" or "down ~40k": a sign is hard to see beside a tilde. */
export function upOrDown({ value, estimated }: Figure, write: Write): string {
  if (value === null) return "unknown";
  if (value === 0) return "no change";
  return `${value > 0 ? "up" : "down"} ${write({ value: Math.abs(value), estimated })}`;
}

/** "up 12%" or "down ~40%". */
export function upOrDownShare({ before, difference }: Change): string {
  if (before.value === 0 && difference.value) return "new";
  return upOrDown(difference, ({ value, estimated }) => percent(value ?? 0, before.value ?? 0, estimated));
}
