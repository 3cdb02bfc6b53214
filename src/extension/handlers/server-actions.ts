import * as vscode from "vscode";
import { mergeBudgets } from "../../analysis/budgets";
import { isUnbounded, MANY_TOOLS, runs, wouldHelp } from "../../handlers/server-fix/coverage";
import type { CreationPlace, Fix, HandlerInfo } from "../../handlers/types";
import { actionCommand } from "../action-commands";
import type { BudgetSource } from "../budget-source";
import { withoutIcons, withoutLinks } from "../plain-text";
import { actionFor } from "./actions";
import type { HandlerInspector } from "./inspector";
import { rangeOf } from "./ranges";

const { QuickFix, RefactorRewrite } = vscode.CodeActionKind;

/** The fix that pages every tool at once, and what stands in for a fix that was declined. */
export class ServerActions implements vscode.CodeActionProvider {
  constructor(
    private readonly inspector: HandlerInspector,
    private readonly budgetSource: BudgetSource,
  ) {}

  /** With the cursor where a server or an agent is created. */
  async provideCodeActions(document: vscode.TextDocument, range: vscode.Range): Promise<vscode.CodeAction[]> {
    const { version } = document;
    const creation = (await this.inspector.creationsIn(document)).find(({ anchor, isBound }) => {
      const { start, end } = rangeOf(document, anchor);
      return !isBound && start.line <= range.start.line && range.start.line <= end.line;
    });
    return creation && document.version === version
      ? this.actions(document, RefactorRewrite, { line: creation.line })
      : [];
  }

  /** Puts it among a flagged tool's own actions: first if none of those can be done, or many tools need one. */
  async among(
    own: vscode.CodeAction[],
    document: vscode.TextDocument,
    handler: HandlerInfo,
    fixes: Fix[],
  ): Promise<vscode.CodeAction[]> {
    const [best] = fixes;
    const reason = best && "reason" in best ? best.reason : undefined;
    const isHere =
      wouldHelp(handler) && (await this.inspector.creationsIn(document)).some((it) => runs(it, handler));
    const wide = isHere ? await this.actions(document, QuickFix, { framework: handler.framework }) : [];
    const why = reason ? [this.explanation(document, handler, reason, wouldHelp(handler) && !isHere)] : [];

    const [action] = wide;
    const isMany = (await this.inspector.handlersIn(document)).filter(isUnbounded).length >= MANY_TOOLS;
    if (!action || action.disabled || !(reason ?? isMany)) return [...own, ...wide, ...why];
    for (const other of own) other.isPreferred = false;
    action.isPreferred = true;
    return [action, ...own, ...why];
  }

  /** The light bulb hides disabled actions, and their reasons with them. */
  private explanation(
    { uri }: vscode.TextDocument,
    { tool, framework }: HandlerInfo,
    reason: string,
    looksElsewhere: boolean,
  ): vscode.CodeAction {
    const message = reason.replace(/^It cannot be fixed/, () => `${tool} cannot be rewritten`);
    const action = new vscode.CodeAction(withoutIcons(message), QuickFix);
    action.command = actionCommand("Explain", async () => {
      const [place] = looksElsewhere ? await this.inspector.creationsNear(uri, framework) : [];
      // Not awaited: the editor would show progress for as long as the message stays.
      void this.explain(message, place);
    });
    return action;
  }

  private async explain(message: string, place: CreationPlace | undefined): Promise<void> {
    if (!place || place.isBound) {
      void vscode.window.showWarningMessage(withoutLinks(message));
      return;
    }
    const name = vscode.workspace.asRelativePath(place.path);
    const offer = `${message} One line in ${name} pages every tool of its ${place.subject}.`;
    if (!(await vscode.window.showWarningMessage(withoutLinks(offer), "Go to That Line"))) return;
    const document = await vscode.workspace.openTextDocument(place.path);
    const { start } = rangeOf(document, place.anchor);
    await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start) });
    await vscode.commands.executeCommand("editor.action.quickFix");
  }

  private async actions(
    document: vscode.TextDocument,
    kind: vscode.CodeActionKind,
    choice: { line: number } | { framework: string },
  ): Promise<vscode.CodeAction[]> {
    const { version } = document;
    const budgets = mergeBudgets(...(await this.budgetSource.layersFor(document.uri)));
    const fix = await this.inspector.serverFix(document, { ...choice, budgets });
    return fix && document.version === version ? [actionFor(document, fix, kind)] : [];
  }
}
