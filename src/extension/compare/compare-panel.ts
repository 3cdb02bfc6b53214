import * as vscode from "vscode";
import { mergeBudgets } from "../../analysis/budgets";
import type { CompareHostMessage, CompareReading } from "../../view/compare-protocol";
import type { BudgetSource } from "../budget-source";
import type { ChartEditor } from "../chart-editor";
import { failureMessage, failureTrace } from "../failures";
import { plainLabel } from "../plain-text";
import { showFailure, showPage } from "../workbench";
import type { ReadingMethods } from "../reading/worker";
import type { RunList } from "../runs/run-list";
import { WorkerClient } from "../worker/client";
import { chooseRuns, type RunPair } from "./choose-runs";
import { runFiles } from "./run-files";
import { parseCompareViewMessage } from "../../view/view-messages";

interface CompareServices {
  dist: vscode.Uri;
  workerScript: string;
  budgetSource: BudgetSource;
  charts: ChartEditor;
  log: vscode.LogOutputChannel;
}

export function registerCompare(services: CompareServices & { runList: RunList }): vscode.Disposable {
  return vscode.commands.registerCommand("contextBudget.compare", async (...args: unknown[]) => {
    const runs = await chooseRuns(args, services.runList).catch(showFailure);
    if (runs) new ComparePanel(runs, services);
  });
}

type Order = "given" | "swapped";

/** One comparison's tab. A worker reads both files, and ends when it has answered. */
class ComparePanel {
  private readonly panel: vscode.WebviewPanel;
  private worker: WorkerClient<ReadingMethods> | undefined;
  private order: Order = "given";
  private readingIn: (order: Order) => CompareReading = () => ({ status: "loading" });

  constructor(
    private readonly given: RunPair,
    private readonly services: CompareServices,
  ) {
    const { dist, budgetSource } = services;
    this.panel = vscode.window.createWebviewPanel("contextBudget.comparison", "", vscode.ViewColumn.Active, {
      // A run's chart covers the comparison, which should come back as it was left.
      retainContextWhenHidden: true,
    });
    const { webview } = this.panel;
    const subscriptions = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: unknown) => void this.receive(message).catch(showFailure)),
      budgetSource.onDidChange(() => void this.read()),
    );
    this.panel.onDidDispose(() => {
      subscriptions.dispose();
      this.stopWorker();
    });

    showPage(webview, dist, "compare");
    void this.read();
  }

  private get runs(): RunPair {
    const { before, after } = this.given;
    return this.order === "given" ? this.given : { before: after, after: before };
  }

  private async receive(raw: unknown): Promise<void> {
    const message = parseCompareViewMessage(raw);
    if (!message) throw new Error("The comparison sent a message that is not valid.");
    switch (message.type) {
      case "ready":
        this.show();
        return;
      case "swap":
        this.order = this.order === "given" ? "swapped" : "given";
        this.show();
        return;
      case "reload":
        return this.read();
      case "openChart":
        return this.services.charts.show(this.runs[message.side]);
    }
  }

  private async read(): Promise<void> {
    const { workerScript, budgetSource, log } = this.services;
    const { before, after } = this.given;
    this.stopWorker();
    const worker = new WorkerClient<ReadingMethods>(workerScript);
    this.worker = worker;
    this.readingIn = () => ({ status: "loading" });
    this.show();
    try {
      // One set of budgets for both, or the counts over budget could not be compared.
      const budgets = mergeBudgets(...(await budgetSource.layersFor(after)));
      const orders = await worker.call("compare", before.fsPath, after.fsPath, budgets);
      if (this.worker !== worker) return;
      this.readingIn = (order) => ({ status: "ready", ...orders[order] });
    } catch (error) {
      if (this.worker !== worker) return;
      log.error(`Could not compare two runs: ${failureTrace(error)}`);
      this.readingIn = () => ({ status: "failed", message: failureMessage(error) });
    }
    this.stopWorker();
    this.show();
  }

  private show(): void {
    const files = runFiles(this.runs.before.fsPath, this.runs.after.fsPath);
    const message: CompareHostMessage = {
      type: "state",
      state: { files, reading: this.readingIn(this.order) },
    };
    this.panel.title = `${plainLabel(files.before.name)} → ${plainLabel(files.after.name)}`;
    void this.panel.webview.postMessage(message);
  }

  private stopWorker(): void {
    this.worker?.stop();
    this.worker = undefined;
  }
}
