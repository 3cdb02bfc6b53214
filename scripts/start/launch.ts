import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";

/** Starts an editor's launcher. Windows runs a batch file only through a shell, which needs the quotes. */
export function launch(launcher: string, args: string[], options: SpawnOptions): ChildProcess {
  if (process.platform !== "win32") return spawn(launcher, args, options);
  return spawn([launcher, ...args].map((word) => `"${word}"`).join(" "), { ...options, shell: true });
}
