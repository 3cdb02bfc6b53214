// Reads and changes the lines of a JSON-RPC stream, keeping every byte that need not change.
import { createScanner } from "jsonc-parser";
import { partsOf, sourceOf, type Part } from "../runtime/json-source";
import { isFields } from "../runtime/kinds";

/** A longer line is given in pieces, which are no JSON. */
const MAX_LINE_BYTES = 256 * 1024 * 1024;
const NEWLINE = 10;

/** Each with its line break, if it has one. `readline` would decode them, and change their ends. */
export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of stream) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      held.push(chunk.subarray(start, end));
      heldBytes += end - start;
      start = end;
      if (chunk[end - 1] !== NEWLINE && heldBytes <= MAX_LINE_BYTES) continue;
      const line = Buffer.concat(held);
      [held, heldBytes] = [[], 0];
      yield line;
    }
  }
  if (held.length > 0) yield Buffer.concat(held);
}

/**
 * The JSON of `after`, in which whatever it shares with `before` is copied from the text of `before`.
 * JavaScript would round the 64-bit numbers of a server in Go or Rust.
 */
export function rewritten(text: string, part: Part, before: unknown, after: unknown): string {
  if (after === before) return sourceOf(text, part);
  if (!isFields(before) || !isFields(after) || Array.isArray(before) !== Array.isArray(after))
    return JSON.stringify(after);
  const parts = new Map(partsOf(text, part).map((inner) => [String(inner.key), inner]));
  const members = Object.entries(after).flatMap(([key, field]) => {
    if (field === undefined) return [];
    const inner = parts.get(key);
    const json = inner ? rewritten(text, inner, before[key], field) : JSON.stringify(field);
    return Array.isArray(after) ? json : `${JSON.stringify(key)}:${json}`;
  });
  return Array.isArray(after) ? `[${members.join(",")}]` : `{${members.join(",")}}`;
}

const LONG_NUMBER = /[\d.]{16}|\d[eE][+-]?\d{3}/;
const significantDigits = (number: string): string =>
  number.replace(/e.*|\D/gi, "").replace(/^0+|(?<!0)0+$/g, "");

/** Whether parsing this JSON would change one of its numbers. */
export function hasLongNumbers(json: string): boolean {
  if (!LONG_NUMBER.test(json)) return false;
  const scanner = createScanner(json, true);
  while (scanner.getPosition() < json.length) {
    scanner.scan();
    if (!/[-\d]/.test(json.charAt(scanner.getTokenOffset()))) continue;
    const number = scanner.getTokenValue();
    if (significantDigits(number) !== significantDigits(String(Number(number)))) return true;
  }
  return false;
}
