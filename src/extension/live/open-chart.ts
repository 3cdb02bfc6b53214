import * as vscode from "vscode";
import type { BlockAddress } from "../../view/protocol";
import type { ChartEditor } from "../chart-editor";

/** Shows a run's full chart, with a result selected if one is given. */
export async function openChart(charts: ChartEditor, path: string, result?: BlockAddress): Promise<void> {
  const uri = vscode.Uri.file(path);
  await charts.show(uri);
  if (result) charts.reveal(uri, { type: "reveal", threadId: result.threadId, blockId: result.blockId });
}
