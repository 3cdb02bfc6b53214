// Runs the recorded command as if the shell had started it.
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import { InputError } from "../model/input-error";
import type { Environment } from "./upstreams";

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const FROM_KEYBOARD: NodeJS.Signals[] = ["SIGINT", "SIGQUIT", "SIGBREAK"];
const RELAYED: NodeJS.Signals[] = [...FROM_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];

export async function runChild([program = "", ...rest]: string[], env: Environment): Promise<Exit> {
  // A terminal signals the command itself, and many agents take a second Ctrl+C as "quit now".
  const inTerminal = [0, 1, 2].some(isatty);
  const relay = (signal: NodeJS.Signals): void => {
    // On Windows the console tells the command too, and `kill` can only end it by force.
    if (process.platform === "win32") return;
    if (!(inTerminal && FROM_KEYBOARD.includes(signal))) child.kill(signal);
  };
  const signals = RELAYED.filter((signal) => signal in constants.signals);
  for (const signal of signals) process.on(signal, relay);
  const child = spawn(program, rest, { env, stdio: "inherit" });
  try {
    return await new Promise<Exit>((resolve, reject) => {
      child.on("exit", (code, signal) => resolve({ code, signal }));
      child.on("error", ({ code }: NodeJS.ErrnoException) => {
        const cause = code === "ENOENT" ? "there is no such program" : (code ?? "unknown cause");
        // `KEY=value` is taken for the program where no shell reads the line.
        if (code === "ENOENT" || child.pid === undefined)
          reject(new InputError(`Cannot run ${program.replace(/=.*/s, "=…")}: ${cause}.`));
      });
    });
  } finally {
    for (const signal of signals) process.off(signal, relay);
  }
}

/** Ends this process the way the command ended. */
export function exitLike({ code, signal }: Exit): void {
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
  // Node may answer SIGUSR1 by opening its debugger, and Windows cannot raise a signal.
  if (signal && signal !== "SIGUSR1" && process.platform !== "win32") process.kill(process.pid, signal);
}
