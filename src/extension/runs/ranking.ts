import { basename } from "node:path";
import * as vscode from "vscode";
import type { Action } from "../../advice/advise";
import { SAVINGS_NOTE } from "../../advice/wording";
import { mergeBudgets, type Budgets } from "../../analysis/budgets";
import type { RankedTool } from "../../analysis/tool-ranking";
import { InputError } from "../../model/input-error";
import { withSubagents } from "../../runs/run";
import type { BudgetSource } from "../budget-source";
import type { ChartEditor } from "../chart-editor";
import { withoutLinks } from "../plain-text";
import { showFailure } from "../workbench";
import { WorkerClient } from "../worker/client";
import { RANKING_VIEW, RankingTree, SHOW_ACTION, SHOW_LARGEST } from "./ranking-tree";
import type { RunList } from "./run-list";
import type { RankingSource, RunMethods } from "./worker";

interface RankingFeatures {
  runList: RunList;
  workerScript: string;
  budgetSource: BudgetSource;
  charts: ChartEditor;
}

/** The Tools Across Runs view and its commands. Nothing is read until the user asks. */
export function registerRanking({
  runList,
  workerScript,
  budgetSource,
  charts,
}: RankingFeatures): vscode.Disposable {
  const tree = new RankingTree();
  let running: WorkerClient<RunMethods> | undefined;
  let shown: { name: string; source: RankingSource; byKind: boolean } | undefined;
  const cancel = (): void => {
    running?.stop();
    running = undefined;
  };

  const budgetsFor = async (place: vscode.Uri): Promise<Budgets> =>
    mergeBudgets(...(await budgetSource.layersFor(place)));

  async function rank(name: string, source: RankingSource, byKind = shown?.byKind ?? false): Promise<void> {
    await vscode.commands.executeCommand(`${RANKING_VIEW}.focus`);
    const location = vscode.ProgressLocation.Notification;
    await vscode.window.withProgress(
      { location, title: "Ranking tools", cancellable: true },
      async (progress, token) => {
        cancel();
        let reported = 0;
        const client = (running = new WorkerClient<RunMethods>(workerScript, {
          onProgress(fraction) {
            progress.report({ increment: 100 * (fraction - reported) });
            reported = fraction;
          },
        }));
        token.onCancellationRequested(() => running === client && cancel());
        try {
          tree.show(byKind ? `${name}, by kind` : name, await client.call("rank", source, byKind));
          shown = { name, source, byKind };
        } catch (error) {
          if (running === client) showFailure(error);
        } finally {
          client.stop();
        }
      },
    );
  }

  async function rankListed(byKind?: boolean): Promise<void> {
    const byFolder = new Map<string | undefined, Budgets>();
    const files = new Map<string, Budgets>();
    for (const { path, folder } of withSubagents(runList.listing?.runs ?? [])) {
      const budgets = byFolder.get(folder) ?? (await budgetsFor(vscode.Uri.file(path)));
      byFolder.set(folder, budgets);
      files.set(path, budgets);
    }
    if (files.size > 0) await rank("listed runs", { files }, byKind);
    else
      showFailure(new InputError("The Runs view lists no runs yet. Use Rank Tools in a Folder for others."));
  }

  async function rankFolder(given: unknown): Promise<void> {
    const dialog = { canSelectFiles: false, canSelectFolders: true, title: "Rank Tools in a Folder" };
    const folder = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog(dialog))?.[0];
    if (folder)
      await rank(basename(folder.fsPath), { folder: folder.fsPath, budgets: await budgetsFor(folder) });
  }

  async function toggleKinds(): Promise<void> {
    await (shown ? rank(shown.name, shown.source, !shown.byKind) : rankListed(true));
  }

  const showLargest = ({ file, thread, block }: RankedTool["largest"]): Promise<void> =>
    charts.showRun(file, { threadId: thread, blockId: block });

  return vscode.Disposable.from(
    tree,
    { dispose: cancel },
    vscode.commands.registerCommand("contextBudget.rankTools", () => rankListed()),
    vscode.commands.registerCommand("contextBudget.rankToolsInFolder", rankFolder),
    vscode.commands.registerCommand("contextBudget.toggleToolKinds", toggleKinds),
    vscode.commands.registerCommand(SHOW_ACTION, showAction),
    vscode.commands.registerCommand(SHOW_LARGEST, showLargest),
  );
}

/** In a dialog, since a notification cuts long text short. */
async function showAction({ title, how, copy: [line] = [] }: Action): Promise<void> {
  const paragraphs = [how, ...(line ? [`In ${line.where}: ${line.text}`] : []), SAVINGS_NOTE];
  const options = { modal: true, detail: paragraphs.map(withoutLinks).join("\n\n") };
  const choice = await vscode.window.showInformationMessage(
    withoutLinks(title),
    options,
    ...(line ? ["Copy the Line"] : []),
  );
  if (choice && line) await vscode.env.clipboard.writeText(line.text);
}
