import * as vscode from "vscode";
import { plural } from "../analysis/wording";
import { InputError } from "../model/input-error";
import type { Strategy } from "../simulate/strategy";
import { strategySchema } from "../simulate/strategy-schema";
import { workspaceEdit } from "./handlers/actions";
import { finishFixCommand } from "./handlers/applied-fixes";
import type { HandlerLocator } from "./handlers/locator";
import { plainLabel, withoutIcons, withoutLinks } from "./plain-text";

/** The last strategy that the user chose in any what-if panel of this window. */
export class ChosenStrategy {
  private strategy: Strategy | undefined;

  get(): Strategy | undefined {
    return this.strategy;
  }

  register(): vscode.Disposable {
    return vscode.commands.registerCommand("contextBudget.chooseStrategy", (strategy: unknown) => {
      this.strategy = strategySchema.parse(strategy);
      if (Object.keys(this.strategy).length > 0)
        void vscode.commands.executeCommand("setContext", "contextBudget.hasTriedWhatIf", true);
    });
  }
}

interface Step extends vscode.QuickPickItem {
  take(): Thenable<unknown>;
}

/** Each part of a strategy changes another piece of code, so the user takes them one at a time. */
export async function applyStrategy(
  strategy: Strategy,
  pagedTools: string[],
  handlers: HandlerLocator,
  run: vscode.Uri,
): Promise<void> {
  const { page } = strategy;
  const steps: Step[] = page
    ? pagedTools.map((tool) => ({
        label: `Page the results of ${plainLabel(tool)}`,
        description: "in its handler",
        take: () => offerPaging(tool, page.tokens, handlers, run),
      }))
    : [];
  if (strategy.clearTools ?? strategy.clearThinking) {
    steps.unshift({
      label: "Add context editing",
      description: "where the model is called",
      take: () => vscode.commands.executeCommand("contextBudget.addContextEditing", strategy),
    });
  }
  if (steps.length === 0)
    void vscode.window.showInformationMessage(
      (strategy.keepLast ?? strategy.summarize)
        ? "Trimming and summaries are done by your own code. Copy snippet gives the helpers."
        : "None of the chosen tools has a result over the page size.",
    );
  const step =
    steps.length > 1 ? await vscode.window.showQuickPick(steps, { title: "Apply to code" }) : steps[0];
  await step?.take();
}

/** The light bulb's fixes, at the page size that was replayed. */
async function offerPaging(
  tool: string,
  pageTokens: number,
  handlers: HandlerLocator,
  run: vscode.Uri,
): Promise<void> {
  const place = await handlers.open(tool, run);
  if (!place) return;
  const document = await vscode.workspace.openTextDocument(place.path);
  const { version } = document;
  const fixes = await handlers.fixesAt(document, place, pageTokens);
  const choices = fixes.flatMap((fix) =>
    "rewrite" in fix ? { label: withoutIcons(fix.title), rewrite: fix.rewrite } : [],
  );
  if (choices.length === 0) {
    const reason = fixes.find((fix) => "reason" in fix)?.reason;
    void vscode.window.showInformationMessage(
      withoutLinks(reason ?? "No paging fix was found. The handler may be paged already."),
    );
    return;
  }
  const title = `Page the results of ${plainLabel(tool)} at ${plural(pageTokens, "token")}`;
  const choice = await vscode.window.showQuickPick(choices, { title });
  if (!choice) return;
  const changed = "The code has changed since the fix was made, so it was not applied. Try again.";
  if (document.version !== version) throw new InputError(changed);
  const finish = finishFixCommand(document, choice.rewrite);
  if (!(await vscode.workspace.applyEdit(workspaceEdit(document, choice.rewrite), { isRefactoring: true })))
    throw new InputError(changed);
  await vscode.commands.executeCommand(finish.command, ...((finish.arguments ?? []) as unknown[]));
}
