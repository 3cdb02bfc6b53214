// `mcp wrap`: this process's standard input and output, relayed to a server's.
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { bareToolName, type Budgets } from "../analysis/budgets";
import { handlerBudget } from "../analysis/tool-names";
import { diskFromEnvironment, memoryStore, type Store } from "../runtime/stores";
import type { Family } from "../runtime/weights";
import { linesOf } from "./lines";
import { Relay } from "./relay";
import { ServerProcess, type Command, type Exit } from "./server-process";

export interface WrapOptions {
  budgets: Budgets;
  exempt: string[];
  family: Family | undefined;
  tell: (message: string) => void;
}

/** How long a server may go on once the client has closed its input, and if it still owes answers. */
const GRACE_MS = 2000;
const BUSY_GRACE_MS = 5000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Settles when the server has ended, and all that it said has been passed on. */
export async function wrapServer(command: Command, options: WrapOptions): Promise<Exit> {
  const { stdin, stdout } = process;
  const { budgets, family, tell } = options;
  const server = await ServerProcess.start(command, "inherit");
  const settings = {
    family,
    exempt: options.exempt.map(bareToolName),
    store: diskBeforeMemory(),
    onError: (error: unknown) =>
      tell(`The pager failed, so a result may have passed whole. ${String(error)}`),
  };
  const relay = new Relay(
    (line) => stdout.write(line),
    (line) => server.child.stdin.write(line),
    (tool) => ({ ...settings, tokens: handlerBudget(budgets, tool) }),
  );

  const stopNow = (signal?: NodeJS.Signals): void => void server.stop(0, signal);
  for (const signal of SIGNALS) process.on(signal, stopNow);
  stdout.on("error", () => stopNow());
  void pump(stdin, server.child.stdin, (line) => relay.fromClient(line)).then(async () => {
    await relay.flushed();
    await server.stop(relay.isAwaitingAnswers ? BUSY_GRACE_MS : GRACE_MS);
  });
  await pump(server.output, stdout, (line) => relay.fromServer(line));
  relay.serverEnded();
  await relay.flushed();
  const exit = await server.stop(GRACE_MS);
  stdin.destroy();
  for (const signal of SIGNALS) process.off(signal, stopNow);
  await new Promise((resolve) => stdout.write("", resolve));
  return exit;
}

/** Reads no faster than the other side takes it. A side that breaks has ended. */
async function pump(from: Readable, to: Writable, pass: (line: Buffer) => Promise<void>): Promise<void> {
  try {
    for await (const line of linesOf(from)) {
      await pass(line);
      if (to.writableNeedDrain) await once(to, "drain").catch(() => undefined);
    }
  } catch {
    // Its end is dealt with like a clean one.
  }
}

/** A wrapper lives as long as its client, and there is one for each server, so it should not hold results. */
function diskBeforeMemory(): Store {
  const memory = memoryStore();
  const disk = diskFromEnvironment(true) ?? memory;
  return {
    get(id) {
      try {
        return memory.get(id) ?? disk.get(id);
      } catch {
        return undefined;
      }
    },
    set(id, result, keep) {
      try {
        disk.set(id, result, keep);
      } catch {
        memory.set(id, result, keep);
      }
    },
  };
}
