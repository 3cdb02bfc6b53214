import { previewOf } from "../../model/piece";

/** A call may hold a whole file. What it is about stands at one of its ends. */
const END_LENGTH = 1000;

/** Matches a JSON string or an XML element of one of these names. A shell may come first in a list. */
const argument = (names: string): RegExp =>
  new RegExp(
    String.raw`"(?:${names})":\s*(?:\[(?:"\w+",\s*"-l?c",)?\s*)?"((?:[^"\\]|\\.)+)|<(?:${names})>([^<]+)`,
  );

const COMMAND = argument("command|cmd");
const QUERY = argument("url|pattern|regex|query");
const FILE = argument("file_path|filePath|absolute_path|path|dir_path|file|filename");
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)/;
/** What may stand before a program: the shell's own words, variables, and programs that only start another. */
const BEFORE_PROGRAM =
  /^(?:[\s({!]|(?:do|then|else|if|while|until|time|sudo|env|timeout \w+)\s|\w+=(?:\$\([^)]*\)|"[^"]*"|'[^']*'|\S)*)*/;
/** These prepare or announce, and say nothing of where the output comes from. */
const NO_WORK =
  /^(?:$|#|(?:cd|set|export|echo|printf|for|done|fi|sleep|mkdir|source|\.|true|pwd|test|\[+)(?:\s|$))/;
const SIMPLE_COMMAND = /(?:"[^"]*"|'[^']*'|\$\([^)]*\)|[^;&|\n])+/g;

/** A call's file, address or query, or the program and subcommand that it runs. */
export function callTarget(text: string): string | undefined {
  const ends =
    text.length > 2 * END_LENGTH ? `${text.slice(0, END_LENGTH)}"\n${text.slice(-END_LENGTH)}` : text;
  // An editing tool's `command` is a verb such as "view".
  const target =
    valueIn(ends, QUERY) ??
    endOfPath(valueIn(ends, FILE)) ??
    PATCHED_FILE.exec(ends)?.[1] ??
    programOf(valueIn(ends, COMMAND) ?? "");
  return target ? previewOf(target) : undefined;
}

function valueIn(text: string, pattern: RegExp): string | undefined {
  const [, json, xml] = pattern.exec(text) ?? [];
  return json?.replace(/\\(.)/g, (_, escaped: string) => (escaped === "n" ? "\n" : escaped)) ?? xml;
}

function programOf(command: string): string | undefined {
  const steps = Array.from(command.matchAll(SIMPLE_COMMAND), ([step]) => step.replace(BEFORE_PROGRAM, ""));
  const main = steps.find((step) => !NO_WORK.test(step)) ?? steps.at(-1) ?? "";
  return /^\S+(?: [a-z][\w:-]*(?=\s|$)){0,2}/.exec(main)?.[0];
}

const PATH_LENGTH = 110;

/** Long paths share their start. */
function endOfPath(path: string | undefined): string | undefined {
  return path && path.length > PATH_LENGTH ? `…${path.slice(-PATH_LENGTH)}` : path;
}
