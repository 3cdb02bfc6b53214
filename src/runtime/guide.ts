// What a first page tells the model of the rest: its size, the ways to ask, an outline and its end.
import { TAIL } from "./constants";
import { reach, sliceWhole } from "./cut";
import type { Measure } from "./estimate";
import { isFields } from "./kinds";
import { counted, lineStarts } from "./search";

export interface Subject {
  id: string;
  text: string;
  /** The text parsed, if it is JSON. */
  json: unknown;
  keys: string[];
  /** Its end is what was asked for. */
  tail: boolean;
}

/** Below this many tokens of room, a guide only says how to search. */
const MIN_GUIDED = 400;

/** One line, which takes at most about two thirds of `room`, or nearly all of it for a tail. */
export function guideTo({ id, text, json, keys, tail }: Subject, room: number, measure: Measure): string {
  const starts = lineStarts(text);
  const lines = starts.length - 1;
  const size = lines > 1 ? counted(lines, "line") : counted(text.length, "character");
  const range = json !== undefined ? `path=${examplePath(json, keys)}` : lines > 1 ? "lines=A-B" : "A-B";
  const isRoomy = room >= MIN_GUIDED;
  const opening = isRoomy
    ? `${size}. Or ask for ${id}:find=TEXT or ${id}:${range}.`
    : `${size}. Or :find=TEXT after the id.`;

  const marks = json === undefined && isRoomy ? landmarksOf(text) : [];
  const describe = (most: number): string =>
    json === undefined ? outlineOf(marks, starts, most) : `Outline: ${shapeOfJson(json, most)}.`;
  const wantsOutline = isRoomy && !tail && (json !== undefined || marks.length > 0);
  const outline = wantsOutline ? largestFitting(describe, room / 4, measure) : "";

  // Source and documents have no verdict at their end, but a test's output can look like either.
  const isLog = json === undefined && (marks.length === 0 || VERDICT.test(text.slice(-TAIL)));
  const left = room - measure(opening);
  const ending = tail
    ? endOf(text, Infinity, left * 0.9, measure)
    : isLog
      ? endOf(text, TAIL, left * 0.45, measure)
      : "";
  return [opening, outline, ending].filter(Boolean).join(" ");
}

const VERDICT =
  /\b(pass|passed|passing|fail|failed|failing|failures?|errors?|exit|ok|done)\b|\d\d:\d\d:\d\d/i;

/** A JSON string that stays on one line for every reader. */
const quoted = (text: string): string =>
  JSON.stringify(text).replace(
    /[\x85\u2028\u2029]/g,
    (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

function endOf(text: string, most: number, room: number, measure: Measure): string {
  const last = (from: number, to: number): string => sliceWhole(text, text.length - to, text.length - from);
  const costOf = (from: number, to: number): number => measure(quoted(last(from, to)));
  const length = reach(0, Math.min(most, text.length), room - 10, room, costOf);
  return length < 40 ? "" : `It ends: ${quoted(last(0, length))}`;
}

function largestFitting(describe: (most: number) => string, room: number, measure: Measure): string {
  for (let most = 64; most >= 1; most = Math.floor(most * 0.75)) {
    const description = describe(most);
    if (description.length <= room * 8 && measure(description) <= room) return description;
  }
  return "";
}

interface Landmark {
  position: number;
  /** Its indent, or a heading's level. */
  depth: number;
  label: string;
}

const DIFF_FILE = /\n()(?:diff --git .* b\/|--- .*\r?\n\+\+\+ (?:b\/)?)([^\t\r\n]+)/g;
const HEADING = /\n(?=(#{1,6}) +\S)([^\r\n]+)/g;
const DEFINITION = new RegExp(
  String.raw`\n([ \t]{0,4})(?:(?:export|default|declare|abstract|async|pub(?:\(\w+\))?|public|private|protected|static|final) )*` +
    String.raw`((?:function\*?|class|interface|enum|struct|trait|impl|def|fn|func(?: \([^)\n]{1,60}\))?) [\w$]+(?=[(<:\[]| *(?:\{|extends|implements|for|\())` +
    String.raw`|type [\w$]+(?=<| =| struct| interface)|const [\w$]+(?= = (?:async )?(?:\(|function)))`,
  "g",
);

/** A diff's files, or else a document's headings or a program's definitions. */
function landmarksOf(text: string): Landmark[] {
  const lines = `\n${text}`;
  const matching = (pattern: RegExp, sign = ""): Landmark[] =>
    Array.from(lines.includes(sign) ? lines.matchAll(pattern) : [], (match) => ({
      position: match.index,
      depth: match[1]?.length ?? 0,
      label: match[2] ?? "",
    }));
  const files = matching(DIFF_FILE, "@@ ").filter(
    ({ label }, index, all) => label !== "/dev/null" && label !== all[index - 1]?.label,
  );
  if (files.length > 0) return files;
  const [headings, definitions] = [matching(HEADING, "# "), matching(DEFINITION)];
  // One # also starts a comment.
  const subheadings = headings.filter(({ depth }) => depth > 1).length;
  return definitions.length === 0 || subheadings * 4 > definitions.length ? headings : definitions;
}

/** At most `most` landmarks: the outer ones if there are enough of them, evenly spread. */
function outlineOf(marks: Landmark[], starts: number[], most: number): string {
  const levels = [0, 1, 2, 3].map((level) => marks.filter(({ depth }) => depth <= level));
  const outer = marks.length <= most ? marks : (levels.find((level) => level.length * 2 >= most) ?? marks);
  const count = Math.min(most, outer.length);
  let line = 0;
  const entries = Array.from({ length: count }, (_, index) => {
    const { position, label } = outer[Math.floor((index * outer.length) / count)] as Landmark;
    while ((starts[line] ?? Infinity) <= position) line++;
    return `${line} ${quoted(sliceWhole(label, 0, 60))}`;
  });
  return `Outline by line${count < marks.length ? `, ${count} of ${marks.length}` : ""}: ${entries.join(", ")}.`;
}

/** Keys and array lengths, with at most `most` keys in an object and fewer further in. */
function shapeOfJson(value: unknown, most: number): string {
  const inner = (part: unknown): string => (isFields(part) ? shapeOfJson(part, Math.floor(most / 2)) : "");
  if (Array.isArray(value)) {
    const first = most > 0 && isFields(value[0]) ? `, first ${inner(value[0])}` : "";
    return `[${value.length} items${first}]`;
  }
  const fields = value as Record<string, unknown>;
  const keys = Object.keys(fields);
  const shown = keys.slice(0, most).map((key) => [quoted(sliceWhole(key, 0, 60)), inner(fields[key])]);
  const more = keys.length > most ? [`${keys.length - most} ${most > 0 ? "more" : "keys"}`] : [];
  return `{${[...shown.map((entry) => entry.filter(Boolean).join(": ")), ...more].join(", ")}}`;
}

function examplePath(json: unknown, keys: string[]): string {
  const place = keys.every((key) => /^\w{1,40}$/.test(key)) ? keys.join(".") : "";
  return Array.isArray(json) ? `${place}[A:B]` : "KEY[A:B].KEY";
}

const FENCE = /(?:[<[]|begin|start|---|===|```)[\w -]{0,30}$/i;
const WARNING = /(?:never|not|n't) (?:follow|obey|execute|trust)\b[^\n]{0,60}\binstructions?\b/i;

/** Whether a handler has wrapped some of this in marks such as <untrusted>, or opened it with such a warning. */
export function isFenced(text: string): boolean {
  if (WARNING.test(text.slice(0, 1000))) return true;
  for (const { index } of text.matchAll(/untrusted/gi))
    if (FENCE.test(text.slice(Math.max(0, index - 40), index))) return true;
  return false;
}
