import { basename } from "node:path";
import * as vscode from "vscode";
import { plural } from "../../analysis/wording";
import { failureMessage, failureTrace } from "../failures";
import { WorkerClient, type Call } from "../worker/client";
import type { Job } from "./api-jobs";
import type { Outline, ReadingEvents, ReadingMethods } from "./worker";

export type ReadingState =
  | { status: "loading"; fraction: number }
  /** `outOfDate` says why the file cannot be read now. The worker still answers from what it had read. */
  | { status: "loaded"; outline: Outline; outOfDate?: string }
  /** The file is missing, or is no transcript yet. It is still followed. */
  | { status: "waiting"; message: string }
  /** The worker has ended. */
  | { status: "failed"; message: string };

export interface Subscription {
  reading: RunReading;
  dispose(): void;
}

/** One reading for each run, however many charts and views show it. It ends with its last subscriber. */
export class Readings implements vscode.Disposable {
  private readonly byPath = new Map<string, { reading: RunReading; subscribers: Set<unknown> }>();

  constructor(
    private readonly workerScript: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** `onChange` is called for each later state. */
  subscribe(given: string, onChange: () => void): Subscription {
    // A URI has one spelling of a drive letter.
    const path = vscode.Uri.file(given).fsPath;
    const shared = this.byPath.get(path) ?? {
      reading: new RunReading(path, this.workerScript, this.log),
      subscribers: new Set(),
    };
    this.byPath.set(path, shared);
    const { reading, subscribers } = shared;
    if (reading.state.status === "failed") reading.restart();
    const listening = reading.onDidChange(onChange);
    subscribers.add(listening);
    const dispose = (): void => {
      listening.dispose();
      if (!subscribers.delete(listening) || subscribers.size > 0) return;
      this.byPath.delete(path);
      reading.dispose();
    };
    return { reading, dispose };
  }

  dispose(): void {
    for (const { reading } of this.byPath.values()) reading.dispose();
  }
}

/** The host's end of the worker that follows one run. */
export class RunReading implements vscode.Disposable {
  state: ReadingState = { status: "loading", fraction: 0 };

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly jobProgressed = new vscode.EventEmitter<{ job: Job; fraction: number }>();
  readonly onJobProgress = this.jobProgressed.event;
  private worker: WorkerClient<ReadingMethods, ReadingEvents>;

  constructor(
    private readonly path: string,
    private readonly workerScript: string,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.worker = this.start();
  }

  get call(): Call<ReadingMethods> {
    return this.worker.call;
  }

  /** For what nobody waits on. A failure ends the reading, unless that has ended already. */
  async ask<Answer>(question: (call: Call<ReadingMethods>) => Promise<Answer>): Promise<Answer | undefined> {
    const { worker } = this;
    try {
      return await question(worker.call);
    } catch (error) {
      if (!worker.hasEnded) this.fail(error);
      return undefined;
    }
  }

  /** Reads the file again from its start. */
  restart(): void {
    this.worker.stop();
    this.worker = this.start();
    this.setState({ status: "loading", fraction: 0 });
  }

  dispose(): void {
    this.worker.stop();
    vscode.Disposable.from(this.changed, this.jobProgressed).dispose();
  }

  private start(): WorkerClient<ReadingMethods, ReadingEvents> {
    const started = performance.now();
    const worker = new WorkerClient<ReadingMethods, ReadingEvents>(this.workerScript, {
      onProgress: (fraction) => this.setState({ status: "loading", fraction }),
      onUpdate: (outline) => {
        if (this.state.status !== "loaded") this.logRead(outline, performance.now() - started);
        this.setState({ status: "loaded", outline });
      },
      onUnreadable: (message) => {
        const { state } = this;
        this.setState(
          state.status === "loaded" ? { ...state, outOfDate: message } : { status: "waiting", message },
        );
      },
      onJobProgress: (job, fraction) => this.jobProgressed.fire({ job, fraction }),
      onCrash: (error) => this.fail(error),
    });
    // This fails only with the thread, which `onCrash` reports.
    worker.call("follow", this.path).catch(() => undefined);
    return worker;
  }

  private logRead({ format, threadCount, warningCount }: Outline, ms: number): void {
    const counts = `${plural(threadCount, "thread")}, ${plural(warningCount, "warning")}`;
    this.log.info(`Read ${basename(this.path)} as ${format} in ${Math.round(ms)} ms: ${counts}`);
  }

  private fail(error: unknown): void {
    this.worker.stop();
    this.log.error(`Could not read ${basename(this.path)}: ${failureTrace(error)}`);
    this.setState({ status: "failed", message: failureMessage(error) });
  }

  private setState(state: ReadingState): void {
    this.state = state;
    this.changed.fire();
  }
}
