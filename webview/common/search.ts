// What the search does outside its field.
import { createContext, type RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { searchPattern } from "../../src/model/text-search";

export const QueryContext = createContext("");

/** The places that show what the search looks in. */
const SEARCHED = ".tables td.text, .detail pre, .detail h2";
const MOST_MARKS = 2000;

/** Marks the query wherever it is on show. A highlight changes no element, so no part of the view need know of it. */
export function useSearchMarks(query: string): void {
  useEffect(() => {
    // Older browsers have none.
    if (!query || !("highlights" in CSS)) return undefined;
    const mark = (): void =>
      void CSS.highlights.set("search", new Highlight(...rangesOf(searchPattern(query))));
    const observer = new MutationObserver(mark);
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights.delete("search");
    };
  }, [query]);
}

function rangesOf(pattern: RegExp): StaticRange[] {
  const ranges: StaticRange[] = [];
  for (const place of document.querySelectorAll(SEARCHED)) {
    const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      if (node.parentElement?.matches(".unsearched")) continue;
      for (const { index, 0: match } of (node.nodeValue ?? "").matchAll(pattern)) {
        const ends = { startOffset: index, endOffset: index + match.length };
        if (
          ranges.push(new StaticRange({ startContainer: node, endContainer: node, ...ends })) === MOST_MARKS
        )
          return ranges;
      }
    }
  }
  return ranges;
}

/** Ctrl+F goes to the field. Pressed there, it is left to the browser. */
export function useFindKey(field: RefObject<HTMLInputElement | null>): void {
  useEffect(() => {
    const find = (event: KeyboardEvent): void => {
      const isFind =
        (event.ctrlKey || event.metaKey) &&
        !event.shiftKey &&
        !event.altKey &&
        event.key.toLowerCase() === "f";
      if (!isFind || event.target === field.current) return;
      event.preventDefault();
      field.current?.focus();
      field.current?.select();
    };
    document.addEventListener("keydown", find);
    return () => document.removeEventListener("keydown", find);
  }, [field]);
}
