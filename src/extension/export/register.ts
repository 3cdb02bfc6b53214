import * as vscode from "vscode";
import * as z from "zod";
import { InputError } from "../../model/input-error";
import type { ChartEditor } from "../chart-editor";
import type { ChosenStrategy } from "../strategies";
import { failureTrace } from "../failures";
import { showFailure } from "../workbench";
import { strategySchema } from "../../simulate/strategy-schema";
import type { TranscriptDocument } from "../transcript-document";
import { exportRequest } from "./export-command";

const TARGET = z.object({ threadId: z.string(), turn: z.int(), strategy: strategySchema }).partial();

interface Services {
  charts: ChartEditor;
  chosenStrategy: ChosenStrategy;
  secrets: vscode.SecretStorage;
  log: vscode.LogOutputChannel;
}

export function registerExport({ charts, chosenStrategy, secrets, log }: Services): vscode.Disposable {
  /** A worker holds one plan, so that what is sent is what the user agreed to. */
  const busy = new Set<TranscriptDocument>();

  async function run(uri: unknown, given: unknown): Promise<void> {
    const isForFile = uri instanceof vscode.Uri;
    const document = isForFile ? charts.documentOf(uri) : charts.activeDocument;
    if (!document) throw new InputError("Open a transcript's chart first, then export one of its turns.");
    // A key binding can pass only one argument.
    const target = TARGET.safeParse((isForFile ? given : uri) ?? {}).data;
    if (!target) throw new InputError("The turn or the strategy to export is not valid.");
    if (busy.has(document)) throw new InputError("A turn of this transcript is already being exported.");
    busy.add(document);
    try {
      const strategy = target.strategy ?? chosenStrategy.get() ?? {};
      await exportRequest(document, { ...target, strategy }, secrets);
    } finally {
      document.endExport();
      busy.delete(document);
    }
  }

  return vscode.commands.registerCommand("contextBudget.exportRequest", (uri: unknown, target: unknown) =>
    run(uri, target).catch((error: unknown) => {
      log.warn(`Could not export: ${failureTrace(error)}`);
      showFailure(error);
    }),
  );
}
