import * as vscode from "vscode";
import { mergeBudgets, type BudgetLayer } from "../../analysis/budgets";
import type { LiveSummary } from "../../analysis/live-summary";
import type { LiveReading } from "../../view/live-protocol";
import type { BudgetSource } from "../budget-source";
import { paced } from "../reading/paced";
import type { Readings, Subscription } from "../reading/readings";

/** An open chart of the run is answered first. */
const SUMMARY_PACE = { waitMs: 50, pauseMs: 200, timesCost: 4 };

export interface WatchServices {
  readings: Readings;
  budgetSource: BudgetSource;
}

interface Listener {
  onGrowth(): void;
  /** `fileChanged` is false when only the budgets have. */
  onSummary(summary: LiveSummary, fileChanged: boolean): void;
  onTrouble(): void;
}

/** Keeps the summary of one run up to date, against the budgets of its own folder. */
export class WatchedRun implements vscode.Disposable {
  private summary: LiveSummary | undefined;
  private layers: Promise<BudgetLayer[]>;
  private extent = Infinity;
  private fileChanged = false;
  private isDisposed = false;
  private readonly subscription: Subscription;
  private readonly budgetSubscription: vscode.Disposable;
  private readonly summarizeSoon = paced(SUMMARY_PACE, () => this.summarize());

  /** What went over budget before `since` is no news. */
  constructor(
    path: string,
    private readonly since: number,
    { readings, budgetSource }: WatchServices,
    private readonly listener: Listener,
  ) {
    const uri = vscode.Uri.file(path);
    this.layers = budgetSource.layersFor(uri);
    this.budgetSubscription = budgetSource.onDidChange(() => {
      this.layers = budgetSource.layersFor(uri);
      this.summarizeSoon();
    });
    this.subscription = readings.subscribe(path, () => this.receive());
    if (this.subscription.reading.state.status === "loaded")
      this.noteUpdate(this.subscription.reading.state.outline.extent);
  }

  get reading(): LiveReading {
    const { state } = this.subscription.reading;
    if (state.status === "waiting" || state.status === "failed") return state;
    if (state.status === "loading" || !this.summary) return { status: "loading" };
    const { outOfDate: message } = state;
    return message === undefined
      ? { status: "ready", summary: this.summary }
      : { status: "waiting", message };
  }

  restart(): void {
    this.subscription.reading.restart();
  }

  dispose(): void {
    this.isDisposed = true;
    vscode.Disposable.from(this.subscription, this.budgetSubscription).dispose();
  }

  private receive(): void {
    const { state } = this.subscription.reading;
    if (state.status === "loaded" && state.outOfDate === undefined) this.noteUpdate(state.outline.extent);
    else if (state.status !== "loading" || state.fraction === 0) this.listener.onTrouble();
  }

  private noteUpdate(extent: number): void {
    if (extent > this.extent) this.listener.onGrowth();
    [this.extent, this.fileChanged] = [extent, true];
    this.summarizeSoon();
  }

  private async summarize(): Promise<void> {
    const budgets = mergeBudgets(...(await this.layers));
    const { reading } = this.subscription;
    if (reading.state.status !== "loaded") return;
    const { fileChanged } = this;
    this.fileChanged = false;
    const summary = await reading.ask((call) => call("summary", budgets, this.since));
    if (!summary || this.isDisposed) return;
    this.summary = summary;
    this.listener.onSummary(summary, fileChanged);
  }
}
