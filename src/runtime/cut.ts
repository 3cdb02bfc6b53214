// Decides where pages end.
import type { Measure } from "./estimate";

/** The size in tokens of the characters or items from one position up to another. */
type CostOf = (from: number, to: number) => number;

/**
 * How far from `start`, up to `limit`, fits in `room`. It takes large steps and then smaller ones, and adds up
 * their costs, so that a text is measured about once however its density varies.
 */
export function reach(start: number, limit: number, room: number, guess: number, costOf: CostOf): number {
  let [end, left, step] = [start, room, Math.max(1, Math.floor(guess))];
  while (end < limit && left > Math.max(room / 100, 0)) {
    step = Math.min(step, limit - end);
    const cost = costOf(end, end + step);
    if (cost <= left) [end, left] = [end + step, left - cost];
    else if (step === 1) break;
    step = Math.max(1, Math.floor((0.9 * step * left) / cost));
  }
  return end;
}

/** `position`, or the one before if it is in the middle of a character. */
export function wholeAt(text: string, position: number): number {
  return (text.codePointAt(position - 1) ?? 0) > 0xffff ? position - 1 : position;
}

export const sliceWhole = (text: string, from: number, to = text.length): string =>
  text.slice(wholeAt(text, from), wholeAt(text, to));

/** Where a page from `start` ends: with a line if one ends late enough, and never with nothing on it. */
export function pageEnd(text: string, start: number, room: number, measure: Measure, guess = room): number {
  const costOf: CostOf = (from, to) => Math.max(measure(sliceWhole(text, from, to)), 0.1);
  const end = wholeAt(text, reach(start, text.length, room, guess, costOf));
  if (end === text.length) return end;
  if (end === start) return start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
  const late = end - Math.floor((end - start) / 12);
  const line = text.slice(late, end).lastIndexOf("\n");
  return line < 0 ? end : late + line + 1;
}

/** The end of each page after the one that ends at `first`, and `first` itself. */
export function pageEnds(text: string, first: number, room: number, measure: Measure): number[] {
  const ends = [first];
  for (let [start, length] = [first, first]; start < text.length;) {
    const end = pageEnd(text, start, room, measure, length * 0.9);
    ends.push(end);
    [start, length] = [end, end - start];
  }
  return ends;
}
