import type { Budgets } from "../../../analysis/budgets";
import type { LiveReading } from "../../../view/live-protocol";

export interface LiveUpdate {
  reading: LiveReading;
  /** Whether the file has changed since the last update. The first reading and new budgets are no change. */
  fileChanged: boolean;
}

export interface LiveWorkerMethods {
  /** Once for each worker. */
  follow: (path: string, budgets: Budgets) => Promise<void>;
  setBudgets: (budgets: Budgets) => Promise<void>;
  /** Settles when there is news. The host asks again when it is ready, so updates never queue up. */
  next: () => Promise<LiveUpdate>;
}
