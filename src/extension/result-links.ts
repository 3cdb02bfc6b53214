// A click in Problems can only open a URI, and a custom editor is not told which line was meant. So each
// finding has a URI of its own, and its tab gives way to the chart. Problems ignores fragments when it
// groups rows, which keeps a file's results together under that file's name.
import * as vscode from "vscode";
import type { RevealMessage } from "../view/protocol";
import type { ChartEditor } from "./chart-editor";
import { failureTrace } from "./failures";
import { closeTabsOf, tabUri } from "./workbench";

const SCHEME = "context-budget-result";

export interface LinkedResult {
  reveal: RevealMessage;
  /** Holds the finding's record: the transcript itself, or one of its side files. */
  file: string;
  /** Its place in the list. Problems sorts a file's rows by their URIs, as text. */
  rank: number;
}

export function resultLink(transcript: vscode.Uri, { file, rank, reveal }: LinkedResult): vscode.Uri {
  return vscode.Uri.file(vscode.workspace.asRelativePath(file)).with({
    scheme: SCHEME,
    query: transcript.toString(),
    // The `vscode.open` command takes leading digits for a line number, and drops the fragment.
    fragment: `rank${String(rank).padStart(6, "0")}:${JSON.stringify(reveal)}`,
  });
}

export function isResultLink(uri: vscode.Uri): boolean {
  return uri.scheme === SCHEME;
}

export function followResultLinks(charts: ChartEditor, log: vscode.LogOutputChannel): vscode.Disposable {
  async function follow(link: vscode.Uri): Promise<void> {
    const transcript = vscode.Uri.parse(link.query, true);
    const reveal = JSON.parse(link.fragment.slice(link.fragment.indexOf(":") + 1)) as RevealMessage;
    await charts.show(transcript, { preserveFocus: true });
    await closeTabsOf(link);
    charts.reveal(transcript, reveal);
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
