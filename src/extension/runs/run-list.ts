import { dirname } from "node:path";
import * as vscode from "vscode";
import type { RunList as RunListing } from "../../runs/list";
import { withSubagents, type Run } from "../../runs/run";
import { failureMessage, failureTrace } from "../failures";
import { FolderHints } from "./folder-hints";
import { RunLister } from "./run-lister";
import { runScopes, SCOPE_SETTINGS } from "./scopes";

/**
 * The pause between looks: at least `pauseMs`, and `timesCost` times what a recent look took.
 * In view that is the quickest look, so that a busy moment does not slow the list.
 */
const PACE = {
  hinted: { pauseMs: 500, timesCost: 10, pick: Math.min },
  focused: { pauseMs: 3000, timesCost: 50, pick: Math.min },
  unfocused: { pauseMs: 5000, timesCost: 100, pick: Math.min },
  hidden: { pauseMs: 15_000, timesCost: 200, pick: Math.max },
};
/** The folders of this many runs are watched. An older run that goes on again is found by the poll. */
const WATCHED_RUNS = 10;

/** The workspace's runs, kept up to date. */
export class RunList implements vscode.Disposable {
  /** Undefined until the first look has ended. */
  listing: RunListing | undefined;
  /** Why the last look failed. */
  failure: string | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires after every look, because time alone ends a run, and when the pin moves. */
  readonly onDidLook = this.changed.event;

  private readonly hints = new FolderHints(() => this.hint());
  private readonly subscriptions: { dispose(): unknown }[] = [this.changed, this.hints];
  private readonly lister: RunLister;
  private state: "waiting" | "looking" | "disposed" = "waiting";
  private timer: NodeJS.Timeout | undefined;
  private isHinted = false;
  private isShown = false;
  private lastLookEnded = 0;
  private recentCostsMs = [0];
  private pinnedPath: string | undefined;
  private byPath = new Map<string, Run>();

  constructor(
    workerScript: string,
    private readonly log: vscode.LogOutputChannel,
    context?: Pick<vscode.ExtensionContext, "globalStorageUri" | "storageUri">,
  ) {
    this.lister = new RunLister(
      workerScript,
      context && { global: context.globalStorageUri.fsPath, workspace: context.storageUri?.fsPath },
    );
    this.subscriptions.push(
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (SCOPE_SETTINGS.some((setting) => event.affectsConfiguration(setting))) this.refresh();
      }),
      vscode.window.onDidChangeWindowState(() => this.schedule()),
    );
    // The status bar needs the list with the panel closed. With no folder open, this starts no thread and no poll.
    this.refresh();
  }

  /** Looks again at once. */
  refresh(): void {
    this.recentCostsMs = [0];
    this.lastLookEnded = 0;
    this.isHinted = true;
    this.schedule();
  }

  /** The poll is faster while someone can see the list. */
  setShown(isShown: boolean): void {
    this.isShown = isShown;
    this.schedule();
  }

  /** A listed run or subagent. */
  find(path: string): Run | undefined {
    return this.byPath.get(vscode.Uri.file(path).fsPath);
  }

  /** The run that the user holds the live view on, for as long as it exists. */
  get pinned(): Run | undefined {
    return this.pinnedPath === undefined ? undefined : this.find(this.pinnedPath);
  }

  /** Undefined unpins. */
  pin(path: string | undefined): void {
    this.pinnedPath = path;
    this.changed.fire();
  }

  dispose(): void {
    this.state = "disposed";
    clearTimeout(this.timer);
    this.lister.dispose();
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private hint(): void {
    if (this.isHinted) return;
    this.isHinted = true;
    this.schedule();
  }

  private schedule(): void {
    if (this.state !== "waiting") return;
    clearTimeout(this.timer);
    if (!this.isHinted && !vscode.workspace.workspaceFolders?.length) return;
    const shown = vscode.window.state.focused ? PACE.focused : PACE.unfocused;
    const { pauseMs, timesCost, pick } = this.isHinted ? PACE.hinted : this.isShown ? shown : PACE.hidden;
    const pause = Math.max(pauseMs, timesCost * pick(...this.recentCostsMs));
    this.timer = setTimeout(() => void this.look(), Math.max(0, this.lastLookEnded + pause - Date.now()));
  }

  private async look(): Promise<void> {
    this.state = "looking";
    this.isHinted = false;
    const scopes = runScopes();
    const isColdStart = !this.listing;
    const started = performance.now();
    try {
      this.listing = await this.lister.list(scopes);
      this.byPath = new Map(
        withSubagents(this.listing.runs).map((run) => [vscode.Uri.file(run.path).fsPath, run]),
      );
      this.failure = undefined;
    } catch (error) {
      if (this.isDisposed) return;
      const failure = failureMessage(error);
      if (failure !== this.failure) this.log.error(`Could not list the runs: ${failureTrace(error)}`);
      this.failure = failure;
    }
    if (this.isDisposed) return;
    if (!isColdStart) this.recentCostsMs = [...this.recentCostsMs.slice(-2), performance.now() - started];
    this.lastLookEnded = Date.now();
    this.state = "waiting";
    this.watch(scopes.flatMap(({ folders }) => folders));
    this.schedule();
    this.changed.fire();
  }

  private watch(workspaceFolders: string[]): void {
    const { runs = [], places = [] } = this.listing ?? {};
    this.hints.watchOnly([
      ...workspaceFolders,
      ...places.filter((place) => !place.includes("*")),
      ...runs.slice(0, WATCHED_RUNS).map(({ path }) => dirname(path)),
    ]);
  }

  private get isDisposed(): boolean {
    return this.state === "disposed";
  }
}
