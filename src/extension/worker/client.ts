import { Worker } from "node:worker_threads";
import { createBirpc, type BirpcReturn } from "birpc";
import { InputError } from "../../model/input-error";
import type { ProgressEvents, Refusal } from "./serve";

/** Electron gives all threads of a process 4 GB together. A worker that reaches its own limit ends alone. */
const MEMORY_MB = 2048;

type Listener<Events> = Partial<Events> & {
  /** The thread ended, and not through `stop`. */
  onCrash?: (error: Error) => void;
};

export type Call<Methods extends object> = BirpcReturn<Methods, object, false>["$call"];

/** The host's end of one worker thread. However the thread ends, every call settles. */
export class WorkerClient<Methods extends object, Events extends object = ProgressEvents> {
  private readonly worker: Worker;
  private readonly rpc: BirpcReturn<Methods, Listener<Events>, false>;
  private endedBy: Error | undefined;

  constructor(
    script: string,
    private readonly listener: Listener<Events> = {},
    memoryMb = MEMORY_MB,
  ) {
    const worker = (this.worker = new Worker(script, { resourceLimits: { maxOldGenerationSizeMb: memoryMb } })
      .on("messageerror", (error) => this.crash(error))
      .on("error", (error) => this.crash(error))
      .on("exit", (status) => this.crash(new Error(`The worker exited with status ${status}`))));
    this.rpc = createBirpc<Methods, Listener<Events>, false>(listener, {
      proxify: false,
      // A large file takes as long as it takes.
      timeout: -1,
      post: (message) => worker.postMessage(message),
      on: (receive) => void worker.on("message", receive),
      off: (receive) => worker.off("message", receive),
    });
  }

  get hasEnded(): boolean {
    return this.endedBy !== undefined;
  }

  readonly call: Call<Methods> = (method, ...args) =>
    this.rpc.$call(method, ...args).catch((error: unknown) => {
      const { refusal } = error as Partial<Refusal>;
      throw this.endedBy ?? (refusal === undefined ? error : new InputError(refusal));
    });

  /** Ends the thread at once, even in the middle of a parse. */
  stop(reason = "The transcript is no longer open."): void {
    this.end(new InputError(reason));
  }

  private crash(error: Error): void {
    if (this.endedBy) return;
    this.end(error);
    this.listener.onCrash?.(error);
  }

  private end(reason: Error): void {
    this.endedBy ??= reason;
    this.rpc.$close();
    void this.worker.terminate();
  }
}
