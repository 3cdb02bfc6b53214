import * as vscode from "vscode";
import type { BudgetSource } from "../budget-source";
import type { ChartEditor } from "../chart-editor";
import { ACTION_KINDS, HandlerActions } from "./actions";
import { followAppliedFixes } from "./applied-fixes";
import { HandlerDiagnostics } from "./diagnostics";
import { HelperUpdates } from "./helper-update";
import { SOURCE_FILES, type HandlerInspector } from "./inspector";
import { HandlerLenses, SHOW_TOOL_COMMAND } from "./lenses";
import type { RunHistory } from "./run-history";
import { ServerActions } from "./server-actions";

interface Parts {
  inspector: HandlerInspector;
  runs: RunHistory;
  budgetSource: BudgetSource;
  charts: ChartEditor;
}

/** Everything that shows in source code: findings, lenses and fixes. */
export function registerHandlerFeatures({ inspector, runs, budgetSource, charts }: Parts): vscode.Disposable {
  const { commands, languages } = vscode;
  const servers = new ServerActions(inspector, budgetSource);
  const diagnostics = new HandlerDiagnostics(inspector, runs, budgetSource);
  const helpers = new HelperUpdates(inspector, () => diagnostics.checkAll());
  return vscode.Disposable.from(
    diagnostics,
    languages.registerCodeActionsProvider(SOURCE_FILES, helpers, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    languages.registerCodeLensProvider(SOURCE_FILES, new HandlerLenses(inspector, runs)),
    languages.registerCodeActionsProvider(
      SOURCE_FILES,
      new HandlerActions(inspector, budgetSource, servers),
      {
        providedCodeActionKinds: ACTION_KINDS,
      },
    ),
    languages.registerCodeActionsProvider(SOURCE_FILES, servers, {
      providedCodeActionKinds: [vscode.CodeActionKind.RefactorRewrite],
    }),
    followAppliedFixes(),
    runs.onDidChange(() => commands.executeCommand("setContext", "contextBudget.hasEvidence", !runs.isEmpty)),
    commands.registerCommand("contextBudget.clearEvidence", () => runs.clear()),
    commands.registerCommand(SHOW_TOOL_COMMAND, async (uri: vscode.Uri, threadId: string, tool: string) => {
      await charts.show(uri);
      charts.reveal(uri, { type: "revealTool", threadId, tool });
    }),
  );
}
