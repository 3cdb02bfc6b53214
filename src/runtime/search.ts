// Reads a text by its lines, and searches it.
import { AROUND, FEW_MATCHES, MAX_SIZE } from "./constants";
import { sliceWhole, wholeAt } from "./cut";

/** Where each line starts, and then the text's end. A last line break starts no line. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  if (!text.endsWith("\n")) starts.push(text.length);
  return starts;
}

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? one : many}`;

export type LineRange = [first: number, last: number];

/** From "120-180,400". Undefined if that is not its form. */
export function lineRanges(written: string): LineRange[] | undefined {
  const ranges = written.split(",").map((range): LineRange => {
    const [, first, dash, last] = /^\s*(\d+)\s*(?:(-)\s*(\d*))?\s*$/.exec(range) ?? [];
    return [Number(first), dash ? Number(last || Infinity) : Number(first)];
  });
  return ranges.every(([first, last]) => first >= 1 && first <= last) ? ranges : undefined;
}

/** The lines as they are, and the ranges that the text has of those asked for. */
export function linesOf(
  text: string,
  asked: LineRange[],
): { lines: string; ranges: LineRange[]; total: number } {
  const starts = lineStarts(text);
  const total = starts.length - 1;
  const ranges: LineRange[] = [];
  let lines = "";
  for (const [first, last] of asked) {
    if (first > total || lines.length > MAX_SIZE) continue;
    const end = Math.min(last, total);
    lines += (lines === "" || lines.endsWith("\n") ? "" : "\n") + text.slice(starts[first - 1], starts[end]);
    ranges.push([first, end]);
  }
  return { lines, ranges, total };
}

/** In lower case, with every character where it was: İ alone would become two, and Σ has two small forms. */
const folded = (text: string): string =>
  text
    .replace(/\u0130/g, "i")
    .toLowerCase()
    .replace(/\u03c2/g, "\u03c3");

/** The number of matches, then a row for each. One that is in sight already gets none. */
export function matchesOf(text: string, needle: string, mark: string): string {
  const [haystack, wanted] = [folded(text), folded(needle)];
  const places: number[] = [];
  for (let at = haystack.indexOf(wanted); at >= 0; at = haystack.indexOf(wanted, at + wanted.length))
    places.push(at);

  const starts = lineStarts(text);
  const isFew = places.length <= FEW_MATCHES;
  const around = isFew ? 3 * AROUND : AROUND;
  const rows: Row[] = [];
  let [line, shownTo] = [0, 0];
  for (const at of places) {
    while ((starts[line] as number) <= at) line++;
    const [start, end] = [starts[line - 1] as number, starts[line] as number];
    if (Math.min(at + wanted.length, end) <= shownTo) continue;
    const from = wholeAt(text, Math.max(start, at - around));
    shownTo = wholeAt(text, Math.min(end, at + wanted.length + around));
    // On a long line, the position is the way to what lies around the excerpt.
    const place = from > start || shownTo < end ? `[characters ${from}-${shownTo}] ` : "";
    rows.push([line, `${line}: ${mark}${place}${withoutBreak(text.slice(from, shownTo))}`]);
  }
  if (isFew)
    rows.push(
      ...neighboursOf(
        rows.map(([number]) => number),
        text,
        starts,
      ),
    );
  const inOrder = rows.sort(([a], [b]) => a - b).map(([, row]) => row);
  return [counted(places.length, "match", "matches"), ...inOrder].join("\n");
}

type Row = [line: number, text: string];

const withoutBreak = (line: string): string => line.replace(/\r?\n$/, "");

/** Two lines before each and four after. They show no number, so that a number means a match. */
function neighboursOf(matched: number[], text: string, starts: number[]): Row[] {
  const near = new Set(matched.flatMap((line) => [-2, -1, 1, 2, 3, 4].map((offset) => line + offset)));
  return Array.from(near)
    .filter((line) => line >= 1 && line < starts.length && !matched.includes(line))
    .map((line) => {
      const whole = withoutBreak(text.slice(starts[line - 1], starts[line]));
      return [line, `  | ${whole.length > 2 * AROUND ? `${sliceWhole(whole, 0, 2 * AROUND)}…` : whole}`];
    });
}
