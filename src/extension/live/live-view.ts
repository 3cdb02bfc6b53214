import * as vscode from "vscode";
import type { LiveHostMessage, LiveViewMessage } from "../../view/live-protocol";
import type { ChartEditor } from "../chart-editor";
import { failureTrace } from "../failures";
import type { HandlerLocator } from "../handlers/locator";
import { openModelSetting, showFailure, showPage } from "../workbench";
import type { RunList } from "../runs/run-list";
import { KnownHandlers } from "./known-handlers";
import type { LiveSession } from "./live-session";
import { parseLiveViewMessage } from "../../view/view-messages";

export const LIVE_VIEW_ID = "contextBudget.live";

export interface LiveViewServices {
  dist: vscode.Uri;
  runList: RunList;
  charts: ChartEditor;
  locator: HandlerLocator;
  log: vscode.LogOutputChannel;
}

/** Passes messages between the side panel's webview and the session. */
export class LiveView implements vscode.WebviewViewProvider {
  constructor(
    private readonly session: LiveSession,
    private readonly services: LiveViewServices,
  ) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    const { dist, locator } = this.services;
    const { webview } = view;
    let isDisposed = false;
    const sendState = (): void => {
      if (isDisposed || !view.visible) return;
      const message: LiveHostMessage = { type: "state", state: handlers.addTo(this.session.state) };
      void webview.postMessage(message);
    };
    const handlers = new KnownHandlers((tool) => locator.homeOf(tool), sendState);
    const subscriptions = vscode.Disposable.from(
      this.session.onDidChange(sendState),
      view.onDidChangeVisibility(() => {
        this.session.setOnShow(view.visible);
        sendState();
      }),
      webview.onDidReceiveMessage((message: unknown) => void this.receive(message, sendState)),
    );
    view.onDidDispose(() => {
      isDisposed = true;
      subscriptions.dispose();
      this.session.setOnShow(false);
    });

    showPage(webview, dist, "live");
    this.session.setOnShow(view.visible);
  }

  private async receive(raw: unknown, sendState: () => void): Promise<void> {
    try {
      const message = parseLiveViewMessage(raw);
      if (!message) throw new Error("The live view sent a message that is not valid.");
      await this.handle(message, sendState);
    } catch (error) {
      this.services.log.warn(`A request from the live view failed: ${failureTrace(error)}`);
      showFailure(error);
    }
  }

  private async handle(message: LiveViewMessage, sendState: () => void): Promise<void> {
    const { runList, charts, locator } = this.services;
    const { path } = this.session;
    switch (message.type) {
      case "ready":
        sendState();
        return;
      case "retry":
        this.session.retry();
        return;
      case "pin":
        runList.pin(message.path);
        return;
      case "unpin":
        runList.pin(undefined);
        return;
      case "openChart":
        if (path) await charts.showRun(path);
        return;
      case "openModelSetting":
        return openModelSetting();
      case "openResult":
        if (path) await charts.showRun(path, message);
        return;
      case "openHandler":
        await locator.open(message.tool);
        return;
    }
  }
}
