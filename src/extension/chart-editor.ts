import * as vscode from "vscode";
import type { BlockAddress, RevealMessage } from "../view/protocol";
import { ChartPanel } from "./chart-panel";
import type { HandlerLocator } from "./handlers/locator";
import type { PayloadDocuments } from "./payload-documents";
import { isResultLink } from "./result-links";
import { showPage } from "./workbench";
import { TranscriptDocument, type OpenTranscripts } from "./transcript-document";

export const CHART_VIEW_TYPE = "contextBudget.transcript";

/** The read-only custom editor that shows a transcript's chart. */
export class ChartEditor implements vscode.CustomReadonlyEditorProvider {
  private readonly charts = new Set<ChartPanel>();

  constructor(
    private readonly assets: vscode.Uri,
    private readonly transcripts: OpenTranscripts,
    private readonly payloads: PayloadDocuments,
    private readonly handlers: HandlerLocator,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** The chart that has the focus, else one that is on show. */
  get activeChart(): ChartPanel | undefined {
    const visible = [...this.charts].filter(({ panel }) => panel.visible);
    return visible.find(({ panel }) => panel.active) ?? visible[0];
  }

  get activeDocument(): TranscriptDocument | undefined {
    return this.activeChart?.document;
  }

  documentOf(uri: vscode.Uri): TranscriptDocument | undefined {
    return this.chartOf(uri)?.document;
  }

  register(): vscode.Disposable {
    return vscode.window.registerCustomEditorProvider(CHART_VIEW_TYPE, this, {
      supportsMultipleEditorsPerDocument: true,
      // Each click in Problems covers the chart for a moment, and a long run takes seconds to draw anew.
      webviewOptions: { retainContextWhenHidden: true },
    });
  }

  /** Shows a transcript's chart, in the panel that already has it if there is one. */
  async show(uri: vscode.Uri, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    const viewColumn = this.chartOf(uri)?.panel.viewColumn;
    await vscode.commands.executeCommand("vscode.openWith", uri, CHART_VIEW_TYPE, {
      viewColumn,
      preview: false,
      ...options,
    });
  }

  /** Shows a run's chart, with a result selected if one is given. */
  async showRun(path: string, result?: BlockAddress): Promise<void> {
    const uri = vscode.Uri.file(path);
    await this.show(uri);
    if (result) this.reveal(uri, { type: "reveal", threadId: result.threadId, blockId: result.blockId });
  }

  /** Selects a block or a tool in a chart that `show` has opened. */
  reveal(uri: vscode.Uri, message: RevealMessage): void {
    this.chartOf(uri)?.reveal(message);
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    // An editor association for a transcript's name also sends the links to its results here.
    return isResultLink(uri) ? { uri, dispose: () => undefined } : this.transcripts.open(uri);
  }

  resolveCustomEditor(document: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    if (!(document instanceof TranscriptDocument)) return;
    const chart = new ChartPanel(panel, document, this.payloads, this.handlers, this.log);
    this.charts.add(chart);
    panel.onDidDispose(() => this.charts.delete(chart));
    showPage(panel.webview, this.assets, "webview");
  }

  chartOf(uri: vscode.Uri): ChartPanel | undefined {
    const charts = [...this.charts].filter(({ document }) => document.uri.toString() === uri.toString());
    return charts.find(({ panel }) => panel.visible) ?? charts[0];
  }
}
