import type { ResultUse } from "../../src/model/transcript";
import type { PayloadExcerpt } from "../../src/view/protocol";

/** In a longer line, such as a whole JSON result, only the places that were used are marked. */
const LONGEST_MARKED_LINE = 400;
/** A name, or else a quoted line up to its end. */
const PLACE = /^(?:[\w./-]{8,}|.{1,200}?(?=\\n|"|$))/;

/** The excerpt in pieces, of which every second one was used. */
export function splitByUse({ text, length }: PayloadExcerpt, { usedLines, depths }: ResultUse): string[] {
  const pieces: string[] = [];
  let [start, done] = [0, 0];
  const mark = (from: number, to: number): void => {
    if (from < done || to <= from) return;
    pieces.push(text.slice(done, from), text.slice(from, to));
    done = to;
  };
  const places = depths.map((depth) => Math.round(depth * length));
  let range = 0;
  for (const [position, line] of text.split("\n").entries()) {
    const end = start + line.length;
    if ((usedLines[range]?.[1] ?? Infinity) <= position) range++;
    if ((usedLines[range]?.[0] ?? Infinity) <= position + 1) {
      const isCut = end === text.length && length > end;
      if (line.length <= LONGEST_MARKED_LINE && !isCut) mark(start, end);
      else
        for (const place of places.filter((at) => at >= start && at < end))
          mark(place, place + (PLACE.exec(text.slice(place, end))?.[0].length ?? 0));
    }
    start = end + 1;
  }
  return [...pieces, text.slice(done)];
}
