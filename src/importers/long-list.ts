// A document that is too long to parse at once is read in parts. Each has its opening and some items of its list.
import { FORMATS } from "./formats";
import { asObject, parseJson } from "./json";

export interface LongList {
  /** The document up to the list's first item, and the brackets that close that. */
  opening: Buffer;
  closing: string;
  /** As written, with its bracket. A later list of this key and depth is read too. */
  key: Buffer;
}

const MAX_OPENING_BYTES = 4 * 2 ** 20;
/** A string, with the bracket of the list whose key it is; or any other bracket. */
const TOKENS = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:\s*\[)?|[[\]{}]/g;

/** Undefined unless the first list under a format's key shows the document to be of that format. */
export function findLongList(document: Buffer): LongList | undefined {
  const closers: string[] = [];
  for (const match of document.toString("latin1", 0, MAX_OPENING_BYTES).matchAll(TOKENS)) {
    const [token, name, opensList] = match;
    if (token === "]" || token === "}") closers.pop();
    else if (name === undefined || opensList) closers.push(token === "{" ? "}" : "]");
    const list = opensList && FORMATS.find(({ longList }) => longList?.key === name)?.longList;
    if (!list) continue;
    const opening = Buffer.from(document.subarray(0, match.index + token.length));
    const closing = closers.reverse().join("");
    const isOwn = list.isIn(asObject(parseJson(opening.toString() + closing)));
    return isOwn ? { opening, closing, key: Buffer.from(token) } : undefined;
  }
  return undefined;
}
