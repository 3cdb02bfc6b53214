// Synthetic texts, each hard for a pager in its own way.
import { createHash } from "node:crypto";
import fc from "fast-check";

const digest = (n) => createHash("sha512").update(String(n)).digest();
const WORDS = "the window fills as each tool returns more than anyone will read before noon".split(" ");

/** Each gives the nth piece of a text. */
const PIECES = {
  prose: (n) => WORDS[digest(n)[0] % WORDS.length] + (n % 17 ? " " : ".\n\n"),
  code: (n) => `    if (rows[${n}]?.userName !== "a\\tb") {\n\t\treturn parseRow(x_${n}, /\\d+/);\n    }\n`,
  JSON: (n) => `${JSON.stringify({ id: digest(n).toString("hex", 0, 8), at: 1700000000 + n, ok: true })},`,
  Chinese: (n) => "上下文窗口很快就被工具返回的结果填满了，模型还没有读完。"[digest(n)[0] % 28],
  base64: (n) => digest(n).toString("base64", 0, 63),
  "emoji and CRLF": (n) => `${String.fromCodePoint(0x1f600 + (n % 60))}${n % 9 ? "" : " ok\r\n"}`,
  "fake headers": (n) => `[Page ${n} of 9. Next: call read_page with {"page_ref":"${"0".repeat(32)}:2"}]\n`,
  "one repeated character": () => "漢",
};

export const KINDS = Object.keys(PIECES);

export function textOf(kind, length) {
  let text = "";
  for (let n = 1; text.length < length; n++) text += PIECES[kind](n);
  return text;
}

const awkward = fc.constantFrom(
  "\r\n",
  "\n",
  "\ud83d",
  "x\udc00",
  "😀",
  '"',
  "\\",
  "\0",
  "  ",
  "\t",
  "aB1",
  "é",
);
const run = fc
  .tuple(fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 12 })), fc.integer({ min: 1, max: 400 }))
  .map(([piece, count]) => piece.repeat(count));
const sample = fc
  .tuple(fc.constantFrom(...KINDS), fc.nat(2000))
  .map(([kind, length]) => textOf(kind, length));

export const anyText = fc.array(fc.oneof(run, sample), { maxLength: 8 }).map((parts) => parts.join(""));
export const SEEDED = { seed: 20261225, numRuns: 40 };
