import type { RunFigures } from "../../runs/run";
import { WorkerClient } from "../worker/client";
import type { RunMethods } from "./worker";

const IDLE_MS = 30_000;

/** A thread apart from the list's, so that a long run never holds the list up. It ends when idle, to free its memory. */
export class FigureReader {
  private client: WorkerClient<RunMethods> | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly script: string) {}

  /** One call at a time. */
  async read(path: string): Promise<RunFigures> {
    clearTimeout(this.idleTimer);
    this.client ??= new WorkerClient(this.script, { onCrash: () => (this.client = undefined) });
    try {
      return await this.client.call("figures", path);
    } finally {
      this.idleTimer = setTimeout(() => this.dispose(), IDLE_MS).unref();
    }
  }

  dispose(): void {
    this.client?.stop("The window is closing.");
    this.client = undefined;
  }
}
