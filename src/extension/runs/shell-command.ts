import { win32 } from "node:path";

const LINE_VARIABLE = "CONTEXT_BUDGET_COMMAND";

/** How to have a shell run a line as it was typed. */
export function shellCommand(shell: string, line: string): { argv: string[]; env: Record<string, string> } {
  // cmd.exe does not undo the usual quoting of an argument, but it does parse what a variable expands to.
  return /^cmd(\.exe)?$/i.test(win32.basename(shell))
    ? { argv: [shell, "/d", "/c", `%${LINE_VARIABLE}%`], env: { [LINE_VARIABLE]: line } }
    : { argv: [shell, "-c", line], env: {} };
}
