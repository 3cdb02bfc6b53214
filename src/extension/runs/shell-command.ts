import { win32 } from "node:path";

/** Holds `SHELL.LINE`, both in base64url. Not arguments, which the editor prints when a task fails. */
export const TASK_VARIABLE = "CONTEXT_BUDGET_TASK";
const LINE_VARIABLE = "CONTEXT_BUDGET_COMMAND";

const PLAIN_WORDS = /^[\w./ -]+$/;

/** How to run a line as it was typed. */
export function shellCommand(shell: string, line: string): { argv: string[]; env: Record<string, string> } {
  // Without a shell, the recording is named after the agent and not after the shell.
  if (PLAIN_WORDS.test(line)) return { argv: line.trim().split(/ +/), env: {} };
  // cmd.exe does not undo the usual quoting of an argument, but it does parse what a variable expands to.
  return /^cmd(\.exe)?$/i.test(win32.basename(shell))
    ? { argv: [shell, "/d", "/c", `%${LINE_VARIABLE}%`], env: { [LINE_VARIABLE]: line } }
    : { argv: [shell, "-c", line], env: {} };
}
