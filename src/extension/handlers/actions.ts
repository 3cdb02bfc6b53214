import * as vscode from "vscode";
import { mergeBudgets } from "../../analysis/budgets";
import { handlerBudget } from "../../analysis/tool-names";
import type { Fix, HandlerInfo, Offer, Rewrite } from "../../handlers/types";
import type { BudgetSource } from "../budget-source";
import { DIAGNOSTIC_SOURCE } from "../diagnostic";
import { withoutIcons } from "../plain-text";
import { finishFixCommand } from "./applied-fixes";
import { ignoreActions } from "./ignore-actions";
import { isOwnSource, type HandlerInspector } from "./inspector";
import { rangeOf } from "./ranges";
import type { ServerActions } from "./server-actions";

const { QuickFix, RefactorRewrite } = vscode.CodeActionKind;
const BOM = /^\ufeff/;

/** No source action, so nothing runs on save or in fix-all: paging changes what the agent sees. */
export const ACTION_KINDS = [QuickFix, RefactorRewrite];

export function actionFor(
  document: vscode.TextDocument,
  fix: Offer,
  kind: vscode.CodeActionKind,
): vscode.CodeAction {
  const action = new vscode.CodeAction(withoutIcons(fix.title), kind);
  if ("reason" in fix) action.disabled = { reason: fix.reason };
  else {
    action.edit = workspaceEdit(document, fix.rewrite);
    action.command = finishFixCommand(document, fix.rewrite);
  }
  return action;
}

/** Quick fixes on a finding, and the same as refactorings in any function. */
export class HandlerActions implements vscode.CodeActionProvider {
  constructor(
    private readonly inspector: HandlerInspector,
    private readonly budgetSource: BudgetSource,
    private readonly servers: ServerActions,
  ) {}

  async provideCodeActions(
    document: vscode.TextDocument,
    range: vscode.Range,
    { diagnostics, only, triggerKind }: vscode.CodeActionContext,
    token: vscode.CancellationToken,
  ): Promise<vscode.CodeAction[]> {
    const findings = diagnostics.filter(({ source }) => source === DIAGNOSTIC_SOURCE);
    const allows = (kind: vscode.CodeActionKind): boolean => only?.intersects(kind) ?? true;
    const finding = allows(QuickFix) ? findings[0] : undefined;
    // A fix takes several parses, which a cursor that only moves must not cost.
    const isAskedFor = triggerKind === vscode.CodeActionTriggerKind.Invoke && allows(RefactorRewrite);
    if (!(finding ?? isAskedFor) || !isOwnSource(document)) return [];

    const { version } = document;
    const isStale = (): boolean => token.isCancellationRequested || document.version !== version;
    const flagged = (await this.inspector.handlersIn(document)).find(({ anchor }) =>
      finding?.range.intersection(rangeOf(document, anchor)),
    );
    if (isStale() || !(flagged ?? isAskedFor)) return [];
    const fixes = await this.fixesAt(
      document,
      flagged?.anchor.start ?? document.offsetAt(range.start),
      flagged,
    );
    if (isStale()) return [];

    const own = fixes.map((fix) => actionFor(document, fix, flagged ? QuickFix : RefactorRewrite));
    if (!finding || !flagged) return own;
    if (own[0] && !own[0].disabled) own[0].isPreferred = true;
    const actions = await this.servers.among(own, document, flagged, fixes);
    const onTool = findings.filter((other) => other.range.isEqual(finding.range));
    for (const action of actions) action.diagnostics = onTool;
    return isStale() ? [] : [...actions, ...ignoreActions(document, flagged, onTool)];
  }

  private async fixesAt(
    document: vscode.TextDocument,
    offset: number,
    handler?: HandlerInfo,
  ): Promise<Fix[]> {
    const budgets = mergeBudgets(...(await this.budgetSource.layersFor(document.uri)));
    const budgetOf = (tool?: string): number =>
      tool === undefined ? budgets.toolResult : handlerBudget(budgets, tool);
    const ask = (pageTokens: number): Promise<Fix[]> =>
      this.inspector.fixes(document, { offset, tool: handler?.tool, pageTokens });

    // Away from a finding, only the answer tells which tool this is, and so which budget it has.
    const assumed = budgetOf(handler?.tool);
    const fixes = await ask(assumed);
    const actual = budgetOf(fixes[0]?.tool ?? handler?.tool);
    return actual === assumed ? fixes : ask(actual);
  }
}

/** The helper is no part of it, so most fixes touch one file. The editor saves every file of one that touches more. */
export function workspaceEdit(
  document: vscode.TextDocument,
  { edits, elsewhere = [] }: Rewrite,
): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const change of edits) edit.replace(document.uri, rangeOf(document, change), change.text);
  for (const other of elsewhere) {
    // The file may not be open, and a document has no BOM.
    const positionAt = (offset: number): vscode.Position => {
      const lines = other.text.slice(0, offset).replace(BOM, "").split("\n");
      return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
    };
    for (const { start, end, text } of other.edits)
      edit.replace(
        vscode.Uri.file(other.path),
        new vscode.Range(positionAt(start), positionAt(end)),
        text.replace(BOM, ""),
      );
  }
  return edit;
}
