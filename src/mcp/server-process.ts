// Starts a stdio server, and sees to it that none of its processes outlives us.
import { spawn as spawnPlain, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { InputError } from "../model/input-error";

export interface Command {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string | undefined;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

type Child = ChildProcessByStdio<Writable, Readable, Readable | null>;

/** From a request to end until force is used. */
const PATIENCE_MS = 1000;
const HAS_GROUPS = process.platform !== "win32";
/** Its input closes when we die, even by `kill -9`. */
const WATCHDOG = 'read _; sleep 1; kill -TERM "-$0" && sleep 1 && kill -KILL "-$0"';

export class ServerProcess {
  /** Ends after the last byte that the server wrote. */
  readonly output: Readable;
  /** Settles once the server and all that it started are gone. */
  readonly ended: Promise<Exit>;

  static async start(
    { command, args, env, cwd }: Command,
    stderr: "inherit" | "pipe",
  ): Promise<ServerProcess> {
    // A group of its own, since `npx` and `uvx` pass no signal on to the real server.
    const options = { env, cwd, detached: HAS_GROUPS, windowsHide: true };
    try {
      const child = spawn(command, args, { ...options, stdio: ["pipe", "pipe", stderr] }) as Child;
      await once(child, "spawn");
      return new ServerProcess(child);
    } catch (error) {
      const { code = "unknown cause" } = error as NodeJS.ErrnoException;
      const cause =
        code === "ENOENT" ? `there is no such program${cwd ? `, or no folder ${cwd}` : ""}` : code;
      // `KEY=value` is taken for the program where no shell reads the line.
      throw new InputError(`Cannot run ${command.replace(/=.*/s, "=…")}: ${cause}.`);
    }
  }

  private constructor(readonly child: Child) {
    // A write to a server that has gone is told by its exit.
    child.stdin.on("error", () => undefined);
    child.on("error", () => undefined);
    const output = child.stdout.pipe(new PassThrough());
    this.output = output;
    const watchdog = HAS_GROUPS
      ? spawnPlain("/bin/sh", ["-c", WATCHDOG, String(child.pid)], {
          detached: true,
          stdio: ["pipe", "ignore", "ignore"],
        }).on("error", () => undefined)
      : undefined;
    this.ended = new Promise<Exit>((resolve) => {
      child.on("exit", (code, signal) => resolve({ code, signal }));
    }).then(async (exit) => {
      await this.clearUp(output);
      watchdog?.kill("SIGKILL");
      return exit;
    });
  }

  /** Closes its input, which is how a server is asked to end, and signals it if it has not within `graceMs`. */
  async stop(graceMs: number, signal: NodeJS.Signals = "SIGTERM"): Promise<Exit> {
    this.child.stdin.end();
    if (!(await within(graceMs, this.ended))) this.signal(signal);
    if (!(await within(PATIENCE_MS, this.ended))) this.signal("SIGKILL");
    return this.ended;
  }

  private async clearUp(output: PassThrough): Promise<void> {
    const { stdout, stderr, stdin } = this.child;
    const hadSurvivors = this.signal("SIGTERM");
    // The rest is taken at once, however slow our reader: a daemon that it left may never close the pipe.
    stdout.unpipe(output).on("data", (chunk) => output.write(chunk));
    const open = [stdout.resume(), stderr].filter((pipe): pipe is Readable => pipe?.closed === false);
    await within(PATIENCE_MS, Promise.allSettled(open.map((pipe) => once(pipe, "close"))));
    await nextTurn();
    if (hadSurvivors) this.signal("SIGKILL");
    for (const pipe of [stdin, ...open]) pipe.destroy();
    output.end();
  }

  /** False if nobody was left to take it. */
  private signal(signal: NodeJS.Signals): boolean {
    const { pid = NaN, exitCode } = this.child;
    try {
      if (HAS_GROUPS) return process.kill(-pid, signal);
      if (exitCode === null) spawn.sync("taskkill", ["/pid", String(pid), "/T", "/F"]);
      return false;
    } catch {
      return false;
    }
  }
}

async function within(ms: number, awaited: Promise<unknown>): Promise<boolean> {
  const timer = new AbortController();
  try {
    return await Promise.race([awaited.then(() => true), sleep(ms, false, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
