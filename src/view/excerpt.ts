// What a host tells the view of a payload.
import { searchPattern } from "../model/text-search";
import { EXCERPT_LENGTH, type PayloadExcerpt, type PayloadMatches } from "./protocol";

const MOST_PASSAGES = 5;
/** Characters on each side of a match. */
const MARGIN = 40;

export function excerptOf(text: string, query?: string): PayloadExcerpt {
  const excerpt = { text: text.slice(0, EXCERPT_LENGTH), length: text.length };
  return query ? { ...excerpt, matches: matchesIn(text, query) } : excerpt;
}

function matchesIn(text: string, query: string): PayloadMatches {
  const found: PayloadMatches = { count: 0, passages: [] };
  let shownTo = 0;
  for (const { index, 0: match } of text.matchAll(searchPattern(query))) {
    found.count++;
    const end = index + match.length;
    if (end <= shownTo || found.passages.length === MOST_PASSAGES) continue;
    const lines = text.slice(0, index).split("\n");
    const before = lines.at(-1) ?? "";
    const [after = ""] = text.slice(end, end + MARGIN + 1).split("\n");
    shownTo = end + Math.min(after.length, MARGIN);
    found.passages.push({
      line: lines.length,
      text:
        (before.length > MARGIN ? "…" : "") +
        before.slice(-MARGIN) +
        text.slice(index, shownTo) +
        (after.length > MARGIN ? "…" : ""),
    });
  }
  return found;
}
