import * as vscode from "vscode";
import { mergeBudgets, type Budgets } from "../../analysis/budgets";
import { overBudgetFinding } from "../../analysis/evidence";
import { OUTDATED_HELPER, type Fault, type HandlerInfo } from "../../handlers/types";
import type { BudgetSource } from "../budget-source";
import { diagnosticFor } from "../diagnostic";
import { plainLabel } from "../plain-text";
import { helperDiagnostics } from "./helper-update";
import { isOwnSource, type HandlerInspector } from "./inspector";
import { rangeOf } from "./ranges";
import type { RunHistory } from "./run-history";

const PAUSE_MS = 300;
const UNKNOWN_SIZE = "unknown-size";

const CAUSES: Record<Fault["rule"], string> = {
  "unbounded-result": "Nothing limits the size of this.",
  "lossy-truncation": "The result is cut here.",
};

/** Keeps the findings on the handlers of open source files up to date. */
export class HandlerDiagnostics implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("contextBudget.handlers");
  /** The check that is waiting or running for each document. An answer to any other is stale. */
  private readonly checks = new Map<vscode.TextDocument, NodeJS.Timeout>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly inspector: HandlerInspector,
    private readonly runs: RunHistory,
    private readonly budgetSource: BudgetSource,
  ) {
    const { workspace } = vscode;
    const checkAll = (): void => this.checkAll();
    const helpers = workspace.createFileSystemWatcher("**/*paging.{ts,mts,cts,js,mjs,cjs,py}");
    this.subscriptions = vscode.Disposable.from(
      this.collection,
      helpers,
      helpers.onDidChange(checkAll),
      helpers.onDidCreate(checkAll),
      workspace.onDidOpenTextDocument((document) => this.schedule(document)),
      workspace.onDidChangeTextDocument(({ document }) => this.schedule(document)),
      workspace.onDidCloseTextDocument((document) => this.forget(document)),
      workspace.onDidSaveTextDocument((document) => {
        if (!isOwnSource(document)) return;
        inspector.forgetAnswers();
        checkAll();
      }),
      runs.onDidChange(checkAll),
      // This also fires for any of our settings.
      budgetSource.onDidChange(checkAll),
    );
    checkAll();
  }

  dispose(): void {
    this.checks.forEach(clearTimeout);
    this.checks.clear();
    this.subscriptions.dispose();
  }

  checkAll(): void {
    for (const document of vscode.workspace.textDocuments) this.schedule(document);
  }

  private forget(document: vscode.TextDocument): void {
    clearTimeout(this.checks.get(document));
    if (this.checks.delete(document)) this.collection.delete(document.uri);
  }

  private schedule(document: vscode.TextDocument): void {
    const isWanted =
      isOwnSource(document) &&
      vscode.workspace.getConfiguration("contextBudget", document).get("diagnoseHandlers") !== false;
    if (!isWanted) {
      this.forget(document);
      return;
    }
    clearTimeout(this.checks.get(document));
    const check = setTimeout(() => {
      void this.diagnose(document).then((diagnostics) => {
        if (this.checks.get(document) === check) this.collection.set(document.uri, diagnostics);
      });
    }, PAUSE_MS);
    this.checks.set(document, check);
  }

  private async diagnose(document: vscode.TextDocument): Promise<vscode.Diagnostic[]> {
    const path = document.uri.fsPath;
    const handlers = await this.inspector.handlersIn(document);
    const update = await this.inspector.helperUpdate(document);
    if (handlers.length === 0 && !update?.outdated) return [];
    const exceptions = await this.budgetSource.exceptionsFor(document.uri);
    if (exceptions.excludes(path)) return [];
    const budgets = this.runs.isEmpty
      ? null
      : mergeBudgets(...(await this.budgetSource.layersFor(document.uri)));

    const ofHandlers = handlers.flatMap((handler) => {
      const isShown = (rule: string, ...files: string[]): boolean =>
        !handler.ignoring?.rules.includes(rule) && !exceptions.ignores(rule, handler.tool, path, ...files);
      const overBudget = budgets && isShown("over-budget") ? this.overBudget(document, handler, budgets) : [];
      const isUnknown = handler.verdict === "unknown" && overBudget.length === 0 && isShown(UNKNOWN_SIZE);
      return [
        ...overBudget,
        ...handler.faults
          .filter(({ rule, cause }) => isShown(rule, cause.path))
          .map((fault) => faultDiagnostic(document, handler, fault)),
        ...(isUnknown ? [unknownHint(document, handler)] : []),
      ];
    });
    const isHelperIgnored = exceptions.ignores(
      OUTDATED_HELPER,
      undefined,
      path,
      update?.outdated?.path ?? path,
    );
    return [...(isHelperIgnored ? [] : helperDiagnostics(document, update)), ...ofHandlers];
  }

  /** From the newest run that called the tool. */
  private overBudget(
    document: vscode.TextDocument,
    { tool, anchor, isPaged }: HandlerInfo,
    budgets: Budgets,
  ): vscode.Diagnostic[] {
    if (isPaged) return [];
    const sightings = this.runs.sightingsOf(tool).toSorted((a, b) => b.run.written - a.run.written);
    for (const { run, evidence } of sightings.filter(({ run }) => run === sightings[0]?.run)) {
      const finding = overBudgetFinding(evidence, budgets, plainLabel(run.name));
      if (finding) return [diagnosticFor(rangeOf(document, anchor), finding)];
    }
    return [];
  }
}

function unknownHint(
  document: vscode.TextDocument,
  { tool, anchor, grounds }: HandlerInfo,
): vscode.Diagnostic {
  const message = `The size of ${tool}'s result is unknown. ${grounds}`;
  const hint = diagnosticFor(rangeOf(document, anchor), { rule: UNKNOWN_SIZE, severity: "info", message });
  hint.severity = vscode.DiagnosticSeverity.Hint;
  return hint;
}

function faultDiagnostic(
  document: vscode.TextDocument,
  { anchor }: HandlerInfo,
  { rule, message, remedy, cause, line }: Fault,
): vscode.Diagnostic {
  const finding = { rule, severity: "warning" as const, message: `${message} ${remedy}` };
  const diagnostic = diagnosticFor(rangeOf(document, anchor), finding);
  const place =
    cause.path === document.uri.fsPath
      ? new vscode.Location(document.uri, rangeOf(document, cause))
      : new vscode.Location(vscode.Uri.file(cause.path), new vscode.Position(line - 1, 0));
  diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(place, CAUSES[rule])];
  return diagnostic;
}
