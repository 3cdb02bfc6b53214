import { basename } from "node:path";
import * as vscode from "vscode";
import { DEFAULT_BUDGETS, mergeBudgets, type BudgetLayer, type Budgets } from "../analysis/budgets";
import type { ToolEvidence } from "../analysis/evidence";
import { InputError } from "../model/input-error";
import type { BudgetSource } from "./budget-source";
import { failureTrace } from "./failures";
import { paced } from "./reading/paced";
import type { Problem } from "./reading/problem-rows";
import type { Readings, ReadingState, RunReading, Subscription } from "./reading/readings";

/** The rules go through the whole run in the thread that the chart waits on, so they come later and less often. */
const CHECK_PACE = { waitMs: 200, pauseMs: 300, timesCost: 8 };
const NOT_ON_DISK = "Only a file on disk can be opened as a transcript. Save a copy and open that.";

export type DocumentChange = "state" | "budgets" | "problems" | "evidence" | "closed";

interface Services {
  readings: Readings;
  budgetSource: BudgetSource;
  log: vscode.LogOutputChannel;
}

/** The transcripts that are open. Whatever shows their results outside the chart listens here. */
export class OpenTranscripts implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<{
    document: TranscriptDocument;
    change: DocumentChange;
  }>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly services: Services) {}

  /** Starts reading the file. It stays open until the document is disposed. */
  open(uri: vscode.Uri): TranscriptDocument {
    const document = new TranscriptDocument(uri, this.services);
    document.onDidChange((change) => this.changed.fire({ document, change }));
    document.load();
    return document;
  }

  dispose(): void {
    this.changed.dispose();
  }
}

/** One open transcript, however many panels show it: a subscriber of the run's reading, with budgets of its own. */
export class TranscriptDocument implements vscode.CustomDocument {
  budgets: Budgets = DEFAULT_BUDGETS;
  /** This and `evidence` follow a moment after the state, so that the chart does not wait for them. */
  problems: Problem[] = [];
  evidence: ToolEvidence[] = [];
  /** Settles once `budgets` are those of the settings and the budget file. */
  budgetsRead = Promise.resolve();

  private readonly changed = new vscode.EventEmitter<DocumentChange>();
  readonly onDidChange = this.changed.event;

  private subscription: Subscription | undefined;
  private configuredLayers: BudgetLayer[] = [];
  private viewLayer: BudgetLayer = {};
  private readonly budgetSubscription: vscode.Disposable;
  private readonly checkSoon = paced(CHECK_PACE, () => this.check());

  constructor(
    readonly uri: vscode.Uri,
    private readonly services: Services,
  ) {
    this.budgetSubscription = services.budgetSource.onDidChange(() => this.rereadBudgets());
    this.rereadBudgets();
  }

  get name(): string {
    return basename(this.uri.fsPath);
  }

  get state(): ReadingState | { status: "cancelled" } {
    if (this.uri.scheme !== "file") return { status: "failed", message: NOT_ON_DISK };
    return this.subscription?.reading.state ?? { status: "cancelled" };
  }

  get reading(): RunReading {
    if (!this.subscription) throw new InputError("The transcript is not loaded.");
    return this.subscription.reading;
  }

  /** Joins the run's reading, or has it start again. Each outcome is the next `state`. */
  load(): void {
    if (this.subscription) this.subscription.reading.restart();
    else if (this.uri.scheme === "file")
      this.subscription = this.services.readings.subscribe(this.uri.fsPath, () => this.announce());
    this.announce();
  }

  cancel(): void {
    if (this.state.status === "loading") this.leave();
  }

  /** Overrides the budget for one result until the document closes. Null takes that back. */
  overrideBudget(tokens: number | null): void {
    this.viewLayer = tokens === null ? {} : { toolResult: tokens };
    this.applyBudgets();
  }

  /** Moves the override into the budget file. */
  async saveBudget(tokens: number): Promise<void> {
    await this.services.budgetSource.saveResultBudget(this.uri, tokens);
    await this.budgetsRead;
    if (this.viewLayer.toolResult === tokens) this.overrideBudget(null);
  }

  dispose(): void {
    this.budgetSubscription.dispose();
    this.changed.fire("closed");
    this.leave();
    this.changed.dispose();
  }

  private get isCurrent(): boolean {
    return this.state.status === "loaded" && this.state.outOfDate === undefined;
  }

  private leave(): void {
    this.subscription?.dispose();
    this.subscription = undefined;
    this.announce();
  }

  private announce(): void {
    this.changed.fire("state");
    if (this.isCurrent) this.checkSoon();
    else if (this.problems.length > 0) this.setProblems([]);
  }

  private async check(): Promise<void> {
    await this.budgetsRead;
    try {
      const { call } = this.reading;
      const problems = await call("problems", this.budgets);
      if (this.isCurrent) this.setProblems(problems);
      this.evidence = await call("evidence");
      this.changed.fire("evidence");
    } catch (error) {
      // The chart is of use without its findings, so it stays.
      if (this.isCurrent) this.services.log.error(`Could not check ${this.name}: ${failureTrace(error)}`);
    }
  }

  private rereadBudgets(): void {
    // Queued, so that a slow read cannot overwrite a later one.
    this.budgetsRead = this.budgetsRead.then(async () => {
      this.configuredLayers = await this.services.budgetSource.layersFor(this.uri);
      this.applyBudgets();
    });
  }

  private applyBudgets(): void {
    this.budgets = mergeBudgets(...this.configuredLayers, this.viewLayer);
    this.changed.fire("budgets");
    if (this.isCurrent) this.checkSoon();
  }

  private setProblems(problems: Problem[]): void {
    this.problems = problems;
    this.changed.fire("problems");
  }
}
