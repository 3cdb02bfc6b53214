/** The turns on show, both ends included. */
export interface TurnRange {
  first: number;
  last: number;
}

const FEWEST_TURNS = 4;

export const rangeLength = ({ first, last }: TurnRange): number => last - first + 1;

/** Moves the range inside the thread, keeping its length if it can. Null is the whole thread. */
export function fitRange(range: TurnRange | null, turnCount: number): TurnRange {
  if (!range) return { first: 1, last: turnCount };
  const length = Math.min(turnCount, Math.max(FEWEST_TURNS, Math.round(rangeLength(range))));
  const first = Math.min(turnCount - length + 1, Math.max(1, Math.round(range.first)));
  return { first, last: first + length - 1 };
}

export function shiftRange({ first, last }: TurnRange, turns: number, turnCount: number): TurnRange {
  return fitRange({ first: first + turns, last: last + turns }, turnCount);
}

/** The nearest range of the same length that holds the turn. */
export function rangeShowing(range: TurnRange, turn: number, turnCount: number): TurnRange {
  if (turn < range.first) return shiftRange(range, turn - range.first, turnCount);
  return turn > range.last ? shiftRange(range, turn - range.last, turnCount) : range;
}

/** Scales the range by at least one turn, and keeps `pivot` where it is on screen. */
export function scaleRange(range: TurnRange, factor: number, pivot: number, turnCount: number): TurnRange {
  const before = rangeLength(range);
  const length = Math.max(FEWEST_TURNS, (factor < 1 ? Math.floor : Math.ceil)(before * factor));
  const first = pivot - Math.floor(((pivot - range.first + 0.5) / before) * length);
  return fitRange({ first, last: first + length - 1 }, turnCount);
}
