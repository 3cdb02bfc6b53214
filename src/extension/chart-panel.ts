import * as vscode from "vscode";
import type { ExportTarget } from "../export/types";
import { excerptOf } from "../view/excerpt";
import type { EditorMessage, RevealMessage, ViewMessage } from "../view/protocol";
import { applyStrategy } from "./strategies";
import { failureMessage, failureTrace } from "./failures";
import type { HandlerLocator } from "./handlers/locator";
import type { PayloadDocuments } from "./payload-documents";
import { openModelSetting, showFailure } from "./workbench";
import { paced } from "./reading/paced";
import { SHARE_CHART } from "./share";
import { Seldom } from "./reading/seldom";
import type { TranscriptDocument } from "./transcript-document";
import { parseViewMessage, requestIdOf } from "../view/view-messages";

/** A burst of writes becomes one update. */
const UPDATE_PACE = { pauseMs: 50, timesCost: 0 };
/** The chart is drawn first. */
const ADVICE_PACE = { waitMs: 400, pauseMs: 300, timesCost: 2 };

let pageCount = 0;

/** Passes messages between one webview and its document. */
export class ChartPanel {
  /** The thread, the turn and the strategy that are on screen. */
  showing: ExportTarget = { strategy: {} };
  /** From when the page reports ready until its panel closes. The worker knows by it what the page has. */
  private page: number | undefined;
  private hasTranscript = false;
  private pendingReveal: RevealMessage | undefined;
  private readonly sendChangesSoon = paced(UPDATE_PACE, () => this.sendChanges());
  private readonly sendAdviceSoon = paced(ADVICE_PACE, () => this.sendAdvice());
  private isUseDue = false;
  private readonly useTiming = new Seldom(() => {
    this.isUseDue = true;
    this.sendAdviceSoon();
  });

  constructor(
    readonly panel: vscode.WebviewPanel,
    readonly document: TranscriptDocument,
    private readonly payloads: PayloadDocuments,
    private readonly handlers: HandlerLocator,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: unknown) => void this.receive(message)),
      document.onDidChange((change) => {
        if (change === "state") this.sendState();
        if (change !== "budgets" || !this.hasTranscript) return;
        this.post({ type: "budgets", budgets: document.budgets });
        this.sendAdviceSoon();
      }),
    );
    panel.onDidDispose(() => {
      this.setPage(undefined);
      subscriptions.dispose();
    });
  }

  /** Selects a block or a tool, as soon as the page has the transcript. */
  reveal(message: RevealMessage): void {
    this.pendingReveal = message;
    this.sendPendingReveal();
  }

  private post(message: EditorMessage): void {
    if (this.page !== undefined) void this.panel.webview.postMessage(message);
  }

  private async receive(raw: unknown): Promise<void> {
    try {
      const message = parseViewMessage(raw);
      if (!message) throw new Error("The view sent a message that is not valid.");
      await this.handle(message);
    } catch (error) {
      this.log.warn(`A request from the view of ${this.document.name} failed: ${failureTrace(error)}`);
      const requestId = requestIdOf(raw);
      if (requestId === undefined) showFailure(error);
      else this.post({ type: "requestFailed", requestId, message: failureMessage(error) });
    }
  }

  private async handle(message: ViewMessage): Promise<void> {
    const { document } = this;
    switch (message.type) {
      case "ready":
        this.setPage(++pageCount);
        this.sendState();
        return;
      case "cancel":
        document.cancel();
        return;
      case "reload":
        document.load();
        return;
      case "openAsText":
        return vscode.commands.executeCommand(
          "vscode.openWith",
          document.uri,
          "default",
          this.panel.viewColumn,
        );
      case "openModelSetting":
        return openModelSetting();
      case "share":
        return vscode.commands.executeCommand(SHARE_CHART, document.uri);
      case "copy":
        return vscode.env.clipboard.writeText(message.text);
      case "countExactly": {
        const { threadId, turn } = message;
        return vscode.commands.executeCommand("contextBudget.countExactly", document.uri, { threadId, turn });
      }
      case "chooseStrategy":
        return vscode.commands.executeCommand("contextBudget.chooseStrategy", message.strategy);
      case "applyStrategy":
        return applyStrategy(message.strategy, message.pagedTools, this.handlers, document.uri);
      case "exportRequest": {
        const { threadId, turn, strategy } = message;
        const request = { threadId, turn, strategy };
        return vscode.commands.executeCommand("contextBudget.exportRequest", document.uri, request);
      }
      case "showing": {
        const { threadId, turn, strategy } = message;
        this.showing = { threadId, turn, strategy };
        return;
      }
      case "setBudget":
        document.overrideBudget(message.tokens);
        return;
      case "saveBudget":
        return document.saveBudget(message.tokens);
      case "openPayload":
        return this.payloads.show(document, message);
      case "openHandler":
        await this.handlers.open(message.tool, document.uri);
        return;
      case "findHandler": {
        const home = await this.handlers.homeOf(message.tool, document.uri);
        this.post({ type: "handlerFound", requestId: message.requestId, home });
        return;
      }
      case "getPayload": {
        const text = await document.reading.call("payload", message.threadId, message.blockId);
        const payload = excerptOf(text, message.query);
        this.post({ type: "payload", requestId: message.requestId, payload });
        return;
      }
      case "search": {
        const blockIds = await document.reading.call("search", message.threadId, message.query);
        this.post({ type: "matches", requestId: message.requestId, blockIds });
        return;
      }
    }
  }

  private setPage(page: number | undefined): void {
    const gone = this.page;
    [this.page, this.hasTranscript] = [page, false];
    this.useTiming.reset();
    if (gone !== undefined && this.document.state.status === "loaded")
      void this.document.reading.ask((call) => call("forgetChart", gone));
  }

  private sendState(): void {
    const { state } = this.document;
    this.hasTranscript &&= state.status === "loaded";
    if (!this.hasTranscript) this.useTiming.reset();
    if (state.status === "loaded") this.sendChangesSoon();
    else if (state.status === "loading") this.post({ type: "progress", fraction: state.fraction });
    else if (state.status === "cancelled") this.post({ type: "cancelled" });
    else this.post({ type: "failed", message: state.message });
  }

  private async sendChanges(): Promise<void> {
    const { document, page } = this;
    await document.budgetsRead;
    if (page === undefined || document.state.status !== "loaded") return;
    const { outOfDate, outline } = document.state;
    const packed = await document.reading.ask((call) => call("changesFor", page));
    if (!packed || page !== this.page) return;
    this.post({ type: "changes", name: document.name, outOfDate, packed, budgets: document.budgets });
    this.hasTranscript = true;
    this.sendPendingReveal();
    this.useTiming.see(outline);
  }

  private async sendAdvice(): Promise<void> {
    const { document } = this;
    if (!this.hasTranscript) return;
    try {
      if (this.isUseDue) {
        this.isUseDue = false;
        await document.reading.call("findUse");
        this.sendChangesSoon();
      }
      this.post({ type: "advice", advice: await document.reading.call("advice", document.budgets) });
    } catch (error) {
      // The chart is of use without it, so it stays.
      this.log.warn(`Could not advise on ${document.name}: ${failureTrace(error)}`);
      this.post({ type: "advice", advice: { failure: failureMessage(error) } });
    }
  }

  private sendPendingReveal(): void {
    if (!this.pendingReveal || !this.hasTranscript) return;
    this.post(this.pendingReveal);
    this.pendingReveal = undefined;
  }
}
