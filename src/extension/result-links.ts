// A click in Problems can only open a URI, and a custom editor is not told which line was meant. So each
// result has a URI of its own, and its tab gives way to the chart. Problems ignores fragments when it
// groups rows, which keeps a file's results together under that file's name.
import * as vscode from "vscode";
import type { BlockAddress } from "../view/protocol";
import type { ChartEditor } from "./chart-editor";
import { failureTrace } from "./failures";
import { closeTabsOf, tabUri } from "./tabs";

const SCHEME = "context-budget-result";

export interface LinkedResult extends BlockAddress {
  /** Holds the result's record: the transcript itself, or one of its side files. */
  file: string;
  /** Its place in the list. Problems sorts a file's rows by their URIs, as text. */
  rank: number;
}

export function resultLink(
  transcript: vscode.Uri,
  { file, rank, threadId, blockId }: LinkedResult,
): vscode.Uri {
  return vscode.Uri.file(vscode.workspace.asRelativePath(file)).with({
    scheme: SCHEME,
    query: transcript.toString(),
    fragment: `${String(rank).padStart(6, "0")}:${blockId}:${threadId}`,
  });
}

export function isResultLink(uri: vscode.Uri): boolean {
  return uri.scheme === SCHEME;
}

export function followResultLinks(charts: ChartEditor, log: vscode.LogOutputChannel): vscode.Disposable {
  async function follow(link: vscode.Uri): Promise<void> {
    const transcript = vscode.Uri.parse(link.query, true);
    const [, blockId, ...threadId] = link.fragment.split(":");
    await charts.show(transcript, { preserveFocus: true });
    await closeTabsOf(link);
    charts.reveal(transcript, { type: "reveal", threadId: threadId.join(":"), blockId: Number(blockId) });
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent: () => "" }),
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
      for (const uri of opened.map(tabUri)) {
        if (!uri || !isResultLink(uri)) continue;
        follow(uri).catch((error: unknown) => log.error(`Could not show a result: ${failureTrace(error)}`));
      }
    }),
  );
}
