import * as vscode from "vscode";
import { mergeBudgets } from "../../analysis/budgets";
import { comparisonPage, writePage } from "../../export/pages";
import { InputError } from "../../model/input-error";
import type { BothOrders, CompareHostMessage, CompareReading } from "../../view/compare-protocol";
import { runFiles } from "../../view/compared-runs";
import type { BudgetSource } from "../budget-source";
import type { ChartEditor } from "../chart-editor";
import { failureMessage, failureTrace } from "../failures";
import { plainLabel } from "../plain-text";
import { showFailure, showPage } from "../workbench";
import type { ReadingMethods } from "../reading/worker";
import type { RunList } from "../runs/run-list";
import { savePage } from "../share";
import { WorkerClient } from "../worker/client";
import { chooseRuns, type RunPair } from "./choose-runs";
import { parseCompareViewMessage, parseSavedComparison } from "../../view/view-messages";

interface CompareServices {
  dist: vscode.Uri;
  workerScript: string;
  budgetSource: BudgetSource;
  charts: ChartEditor;
  log: vscode.LogOutputChannel;
}

const VIEW_TYPE = "contextBudget.comparison";

export function registerCompare(services: CompareServices & { runList: RunList }): vscode.Disposable {
  const open = new Set<ComparePanel>();
  function adopt(panel: vscode.WebviewPanel, runs: RunPair): void {
    const comparison = new ComparePanel(panel, runs, services);
    open.add(comparison);
    panel.onDidDispose(() => open.delete(comparison));
  }
  return vscode.Disposable.from(
    vscode.commands.registerCommand("contextBudget.compare", async (...args: unknown[]) => {
      const runs = await chooseRuns(args, services.runList).catch(showFailure);
      // A run's chart covers the comparison, which should come back as it was left.
      const options = { retainContextWhenHidden: true };
      if (runs)
        adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "", vscode.ViewColumn.Active, options), runs);
    }),
    vscode.commands.registerCommand("contextBudget.shareComparison", async () => {
      const visible = [...open].filter(({ panel }) => panel.visible);
      const comparison = visible.find(({ panel }) => panel.active) ?? visible[0];
      if (comparison) await comparison.share().catch(showFailure);
      else showFailure(new InputError("Compare two runs first."));
    }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel, state: unknown) {
        const saved = parseSavedComparison(state);
        if (saved)
          adopt(panel, { before: vscode.Uri.file(saved.before), after: vscode.Uri.file(saved.after) });
        else panel.dispose();
        return Promise.resolve();
      },
    }),
  );
}

/** One comparison's tab. A worker reads both files, and ends when it has answered. */
class ComparePanel {
  private worker: WorkerClient<ReadingMethods> | undefined;
  private isSwapped = false;
  private outcome: Exclude<CompareReading, { status: "ready" }> | BothOrders = { status: "loading" };

  constructor(
    readonly panel: vscode.WebviewPanel,
    private readonly given: RunPair,
    private readonly services: CompareServices,
  ) {
    const { dist, budgetSource } = services;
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
    return this.isSwapped ? { before: after, after: before } : this.given;
  }

  async share(): Promise<void> {
    const { outcome, runs } = this;
    if ("status" in outcome) throw new InputError("There is nothing to share until both runs are read.");
    const orders = this.isSwapped ? { given: outcome.swapped, swapped: outcome.given } : outcome;
    await savePage("comparison", runs.after, async (path) =>
      writePage(path, await comparisonPage(runs.before.fsPath, runs.after.fsPath, orders)),
    );
  }

  private async receive(raw: unknown): Promise<void> {
    const message = parseCompareViewMessage(raw);
    if (!message) throw new Error("The comparison sent a message that is not valid.");
    switch (message.type) {
      case "ready":
        this.show();
        return;
      case "swap":
        this.isSwapped = !this.isSwapped;
        this.show();
        return;
      case "share":
        return this.share();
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
    this.outcome = { status: "loading" };
    this.show();
    try {
      // One set of budgets for both, or the counts over budget could not be compared.
      const budgets = mergeBudgets(...(await budgetSource.layersFor(after)));
      const orders = await worker.call("compare", before.fsPath, after.fsPath, budgets);
      if (this.worker !== worker) return;
      this.outcome = orders;
    } catch (error) {
      if (this.worker !== worker) return;
      log.error(`Could not compare two runs: ${failureTrace(error)}`);
      this.outcome = { status: "failed", message: failureMessage(error) };
    }
    this.stopWorker();
    this.show();
  }

  private show(): void {
    const files = runFiles(this.runs.before.fsPath, this.runs.after.fsPath);
    const { outcome } = this;
    const reading: CompareReading =
      "status" in outcome ? outcome : { status: "ready", ...outcome[this.isSwapped ? "swapped" : "given"] };
    const message: CompareHostMessage = { type: "state", state: { files, reading } };
    this.panel.title = `${plainLabel(files.before.name)} → ${plainLabel(files.after.name)}`;
    void this.panel.webview.postMessage(message);
  }

  private stopWorker(): void {
    this.worker?.stop();
    this.worker = undefined;
  }
}
