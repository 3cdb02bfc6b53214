import * as vscode from "vscode";
import * as z from "zod";
import { InputError } from "../../model/input-error";
import type { ChartEditor } from "../chart-editor";
import type { ChosenStrategy } from "../strategies";
import { oneAtATime } from "../count/api-call";
import { failureTrace } from "../failures";
import { showFailure } from "../workbench";
import { strategySchema } from "../../simulate/strategy-schema";
import { exportRequest } from "./export-command";

const TARGET = z.object({ threadId: z.string(), turn: z.int(), strategy: strategySchema }).partial();

interface Services {
  charts: ChartEditor;
  chosenStrategy: ChosenStrategy;
  secrets: vscode.SecretStorage;
  log: vscode.LogOutputChannel;
}

export function registerExport({ charts, chosenStrategy, secrets, log }: Services): vscode.Disposable {
  const alone = oneAtATime("export", "A turn of this transcript is already being exported.");

  async function run(uri: unknown, given: unknown): Promise<void> {
    const isForFile = uri instanceof vscode.Uri;
    const document = isForFile ? charts.documentOf(uri) : charts.activeDocument;
    if (!document) throw new InputError("Open a transcript's chart first, then export one of its turns.");
    // A key binding can pass only one argument.
    const target = TARGET.safeParse((isForFile ? given : uri) ?? {}).data;
    if (!target) throw new InputError("The turn or the strategy to export is not valid.");
    const strategy = target.strategy ?? chosenStrategy.get() ?? {};
    await alone(document, () => exportRequest(document, { ...target, strategy }, secrets));
  }

  return vscode.commands.registerCommand("contextBudget.exportRequest", (uri: unknown, target: unknown) =>
    run(uri, target).catch((error: unknown) => {
      log.warn(`Could not export: ${failureTrace(error)}`);
      showFailure(error);
    }),
  );
}
