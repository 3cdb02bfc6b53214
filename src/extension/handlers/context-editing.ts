// The code action and the command that turn on context editing for a call to Anthropic's API.
import * as vscode from "vscode";
import type { EditingOffer } from "../../handlers/context-editing/offers";
import type { Strategy } from "../../simulate/strategy";
import { actionCommand } from "../action-commands";
import type { ChosenStrategy } from "../strategies";
import { withoutIcons, withoutLinks } from "../plain-text";
import { strategySchema } from "../../simulate/strategy-schema";
import { workspaceEdit } from "./actions";
import { finishFixCommand } from "./applied-fixes";
import { isOwnSource, SOURCE_FILES, type HandlerInspector } from "./inspector";
import { spanOf } from "./ranges";
import { workspaceScope } from "./workspace-scope";

const { RefactorRewrite } = vscode.CodeActionKind;
const { commands, languages, window, workspace } = vscode;

type FoundCall = EditingOffer & { path: string };

export function registerContextEditing(
  inspector: HandlerInspector,
  chosen: ChosenStrategy,
): vscode.Disposable {
  const editing = new ContextEditing(inspector, chosen);
  return vscode.Disposable.from(
    languages.registerCodeActionsProvider(SOURCE_FILES, editing, {
      providedCodeActionKinds: [RefactorRewrite],
    }),
    commands.registerCommand("contextBudget.addContextEditing", (strategy: unknown) => editing.run(strategy)),
  );
}

class ContextEditing implements vscode.CodeActionProvider {
  constructor(
    private readonly inspector: HandlerInspector,
    private readonly chosen: ChosenStrategy,
  ) {}

  async provideCodeActions(
    document: vscode.TextDocument,
    range: vscode.Range,
    { triggerKind }: vscode.CodeActionContext,
  ): Promise<vscode.CodeAction[]> {
    if (!isOwnSource(document)) return [];
    const strategy = this.chosen.get();
    const settings = (strategy?.clearTools ?? strategy?.clearThinking) ? "what-if settings" : "API defaults";
    const action = new vscode.CodeAction(`Add context editing (${settings})`, RefactorRewrite);
    if (triggerKind !== vscode.CodeActionTriggerKind.Invoke) {
      // The rewrite reads other files, which a cursor that only moves must not cost.
      if (!(await this.inspector.hasCallAt(document, spanOf(document, range)))) return [];
      action.command = actionCommand(action.title, () => this.apply(document.uri.fsPath, range, strategy));
      return [action];
    }
    const offer = await this.offerAt(document, range, strategy);
    if (!offer) return [];
    if ("reason" in offer) action.disabled = { reason: withoutLinks(offer.reason) };
    else {
      action.edit = workspaceEdit(document, offer.rewrite);
      action.command = finishFixCommand(document, offer.rewrite);
    }
    return [action];
  }

  async run(argument: unknown): Promise<void> {
    const given = strategySchema.optional().safeParse(argument ?? undefined);
    if (!given.success) {
      const field = given.error.issues[0]?.path.join(".") || "it";
      throw new Error(`The argument is not a strategy: check ${field}.`);
    }
    const strategy = given.data ?? this.chosen.get();
    const calls = await window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Looking for calls to Anthropic's API" },
      () => this.inspector.findCalls({ strategy }, workspaceScope()),
    );
    if (calls.length === 0) {
      void window.showInformationMessage(
        "This workspace has no Anthropic messages.create, messages.stream or tool runner call without context editing.",
      );
    }
    const call = calls.length > 1 ? await pickCall(calls) : calls[0];
    if (!call) return;
    const start = new vscode.Position(call.line - 1, call.column - 1);
    await this.apply(call.path, new vscode.Range(start, start), strategy);
  }

  /** The offer is made anew, for the text as the editor has it. */
  private async apply(path: string, selection: vscode.Range, strategy: Strategy | undefined): Promise<void> {
    const viewColumn = window.visibleTextEditors.find(
      ({ document }) => document.uri.fsPath === path,
    )?.viewColumn;
    const { document } = await window.showTextDocument(vscode.Uri.file(path), {
      selection,
      viewColumn,
      preview: false,
    });
    const offer = await this.offerAt(document, selection, strategy);
    if (offer && "rewrite" in offer) {
      const edit = workspaceEdit(document, offer.rewrite);
      if (await workspace.applyEdit(edit, { isRefactoring: true })) {
        const { notes } = offer.rewrite;
        void window.showInformationMessage(withoutLinks(["Added context editing.", ...notes].join(" ")));
        return;
      }
    }
    const reason = offer && "reason" in offer ? offer.reason : "The file has changed, or cannot be edited.";
    void window.showWarningMessage(withoutLinks(`Context editing was not added. ${reason}`));
  }

  /** A selection that starts before the call, such as its whole line, counts too. */
  private async offerAt(
    document: vscode.TextDocument,
    range: vscode.Range,
    strategy: Strategy | undefined,
  ): Promise<EditingOffer | undefined> {
    const { version } = document;
    const at = spanOf(document, range);
    const [offer] = await this.inspector.editingOffers(document, { strategy, at }, workspaceScope());
    return document.version === version ? offer : undefined;
  }
}

async function pickCall(calls: FoundCall[]): Promise<FoundCall | undefined> {
  const items = calls
    .toSorted((a, b) => Number("reason" in a) - Number("reason" in b))
    .map((call) => ({
      label: withoutIcons(`${workspace.asRelativePath(call.path)}:${call.line}`),
      description: call.method,
      detail: "reason" in call ? withoutIcons(call.reason) : undefined,
      call,
    }));
  return (await window.showQuickPick(items, { title: "Add context editing to" }))?.call;
}
