import * as vscode from "vscode";
import * as z from "zod";
import { InputError } from "../../model/input-error";
import type { ChartEditor } from "../chart-editor";
import { failureTrace } from "../failures";
import { showFailure } from "../workbench";
import { oneAtATime } from "./api-call";
import { forgetKey } from "./api-key";
import { countExactly } from "./count-command";
import { SplitDocuments } from "./split-documents";

const TARGET = z.object({ threadId: z.string().optional(), turn: z.int().optional() });

interface Services {
  charts: ChartEditor;
  secrets: vscode.SecretStorage;
  cacheFolder: string;
  log: vscode.LogOutputChannel;
}

export function registerCounting({ charts, secrets, cacheFolder, log }: Services): vscode.Disposable {
  const splits = new SplitDocuments();
  const alone = oneAtATime("count", "A turn of this transcript is already being counted.");

  async function count(uri: unknown, target: unknown): Promise<void> {
    const document = uri instanceof vscode.Uri ? charts.documentOf(uri) : charts.activeDocument;
    if (!document) throw new InputError("Open a transcript's chart first, then count one of its turns.");
    const turn = TARGET.safeParse(target).data ?? {};
    await alone(document, () => countExactly(document, turn, { secrets, cacheFolder, splits }));
  }

  return vscode.Disposable.from(
    splits.register(),
    vscode.commands.registerCommand("contextBudget.forgetKey", () => forgetKey(secrets)),
    vscode.commands.registerCommand("contextBudget.countExactly", (uri: unknown, target: unknown) =>
      count(uri, target).catch((error: unknown) => {
        log.warn(`Could not count: ${failureTrace(error)}`);
        showFailure(error);
      }),
    ),
  );
}
