import * as vscode from "vscode";
import * as z from "zod";
import { InputError } from "../../model/input-error";
import type { ChartEditor } from "../chart-editor";
import { oneAtATime } from "../count/api-call";
import { failureTrace } from "../failures";
import { showFailure } from "../workbench";
import { strategySchema } from "../../simulate/strategy-schema";
import { exportRequest } from "./export-command";

const TARGET = z.object({ threadId: z.string(), turn: z.int(), strategy: strategySchema }).partial();

interface Services {
  charts: ChartEditor;
  secrets: vscode.SecretStorage;
  log: vscode.LogOutputChannel;
}

export function registerExport({ charts, secrets, log }: Services): vscode.Disposable {
  const alone = oneAtATime("export", "A turn of this transcript is already being exported.");

  async function run(uri: unknown, given: unknown): Promise<void> {
    const isForFile = uri instanceof vscode.Uri;
    const chart = isForFile ? charts.chartOf(uri) : charts.activeChart;
    if (!chart) throw new InputError("Open a transcript's chart first, then export one of its turns.");
    const { document, showing } = chart;
    // A key binding can pass only one argument.
    const target = TARGET.safeParse((isForFile ? given : uri) ?? {}).data;
    if (!target) throw new InputError("The turn or the strategy to export is not valid.");
    const { threadId = showing.threadId, strategy = showing.strategy } = target;
    const turn = target.turn ?? (threadId === showing.threadId ? showing.turn : undefined);
    await alone(document, () => exportRequest(document, { threadId, turn, strategy }, secrets));
  }

  return vscode.commands.registerCommand("contextBudget.exportRequest", (uri: unknown, target: unknown) =>
    run(uri, target).catch((error: unknown) => {
      log.warn(`Could not export: ${failureTrace(error)}`);
      showFailure(error);
    }),
  );
}
