import { setTimeout } from "node:timers/promises";

export interface Pace {
  /** Before each run, so that what matters more goes first. */
  waitMs?: number;
  /** After each run: at least `pauseMs`, and `timesCost` times what it took. */
  pauseMs: number;
  timesCost: number;
}

const LONGEST_PAUSE_MS = 5000;

/** Gives the function that asks for `task`. One runs at a time, and all that is asked meanwhile becomes one more. */
export function paced({ waitMs, pauseMs, timesCost }: Pace, task: () => Promise<void>): () => void {
  let [isWanted, isRunning] = [false, false];
  async function run(): Promise<void> {
    while (isWanted) {
      if (waitMs) await setTimeout(waitMs);
      isWanted = false;
      const started = performance.now();
      await task();
      const pause = Math.max(pauseMs, timesCost * (performance.now() - started));
      await setTimeout(Math.min(pause, LONGEST_PAUSE_MS));
    }
  }
  return () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    void run().finally(() => (isRunning = false));
  };
}
