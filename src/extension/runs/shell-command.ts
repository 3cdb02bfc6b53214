import { win32 } from "node:path";

/** Holds `SHELL.LINE`, both in base64url. Not arguments, which the editor prints when a task fails. */
export const TASK_VARIABLE = "CONTEXT_BUDGET_TASK";
const LINE_VARIABLE = "CONTEXT_BUDGET_COMMAND";

/** A word that every shell reads alike: plain, or in quotes with nothing to expand. */
const WORD = /[\w./@-][\w./@:=-]*|"[^"$`\\%!]*"|'[^']*'/g;
const UPSTREAM = /^\s*--upstream(?:=|\s+)(["']?)(\S+)\1\s+(?:--\s+)?(?=\S)/;

/** Splits `--upstream URL` off the start of what was typed. */
export function withoutUpstream(typed: string): { flags: string[]; line: string } {
  const [start = "", , url] = UPSTREAM.exec(typed) ?? [];
  return { flags: url ? ["--upstream", url] : [], line: typed.slice(start.length) };
}

/** How to run a line as it was typed. */
export function shellCommand(shell: string, line: string): { argv: string[]; env: Record<string, string> } {
  // Without a shell, the recorder sees which agent it is, and can give that agent its arguments.
  const words = [...(line.match(WORD) ?? [])];
  const squeezed = (text: string): string => text.trim().replace(/ +/g, " ");
  const isPlain = squeezed(words.join(" ")) === squeezed(line) && !words[0]?.includes("=");
  if (isPlain) return { argv: words.map((word) => word.replace(/^["'](.*).$/s, "$1")), env: {} };
  // cmd.exe does not undo the usual quoting of an argument, but it does parse what a variable expands to.
  return /^cmd(\.exe)?$/i.test(win32.basename(shell))
    ? { argv: [shell, "/d", "/c", `%${LINE_VARIABLE}%`], env: { [LINE_VARIABLE]: line } }
    : { argv: [shell, "-c", line], env: {} };
}
