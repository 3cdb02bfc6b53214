import { basename } from "node:path";
import * as vscode from "vscode";
import { mergeBudgets, type Budgets } from "../../analysis/budgets";
import type { LiveReading } from "../../view/live-protocol";
import type { BudgetSource } from "../budget-source";
import { failureMessage, failureTrace } from "../failures";
import { WorkerClient } from "../worker/client";
import type { LiveWorkerMethods } from "./worker/protocol";

export interface FollowerServices {
  workerScript: string;
  budgetSource: BudgetSource;
  log: vscode.LogOutputChannel;
}

/** Keeps the summary of one file up to date, through a worker of its own. */
export class RunFollower implements vscode.Disposable {
  reading: LiveReading = { status: "loading" };

  private readonly worker: WorkerClient<LiveWorkerMethods>;
  private readonly budgetSubscription: vscode.Disposable;
  /** Budgets are read in turn, so that a slow read cannot overwrite a later one. */
  private queue = Promise.resolve();
  private hasEnded = false;

  constructor(
    readonly path: string,
    private readonly services: FollowerServices,
    private readonly onChange: (fileChanged: boolean) => void,
  ) {
    this.worker = new WorkerClient(services.workerScript);
    this.withBudgets((budgets) => this.worker.call("follow", path, budgets));
    this.budgetSubscription = services.budgetSource.onDidChange(() =>
      this.withBudgets((budgets) => this.worker.call("setBudgets", budgets)),
    );
    this.receive().catch((error: unknown) => this.fail(error));
  }

  dispose(): void {
    this.hasEnded = true;
    this.budgetSubscription.dispose();
    this.worker.stop();
  }

  private withBudgets(use: (budgets: Budgets) => Promise<void>): void {
    this.queue = this.queue
      .then(() => this.services.budgetSource.layersFor(vscode.Uri.file(this.path)))
      .then((layers) => use(mergeBudgets(...layers)))
      .catch((error: unknown) => this.fail(error));
  }

  /** Ends when the worker does, which rejects the call. */
  private async receive(): Promise<never> {
    for (;;) {
      const { reading, fileChanged } = await this.worker.call("next");
      this.reading = reading;
      this.onChange(fileChanged);
    }
  }

  private fail(error: unknown): void {
    if (this.hasEnded) return;
    this.dispose();
    this.services.log.error(`Could not follow ${basename(this.path)}: ${failureTrace(error)}`);
    this.reading = { status: "failed", message: failureMessage(error) };
    this.onChange(false);
  }
}
