import { dirname, isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { isActive } from "../../live/run";
import { failureMessage, failureTrace } from "../failures";
import { WorkerClient } from "../worker/client";
import { FolderHints } from "./folder-hints";
import { Following, type Followed } from "./following";
import { runScopes, SCOPE_SETTINGS } from "./scopes";
import type { RunListing, RunMethods } from "./worker/protocol";

/** The pause between looks, and how many times a look's own cost it lasts at least. */
const PACE = {
  hinted: { pauseMs: 500, timesCost: 10 },
  watched: { pauseMs: 3000, timesCost: 50 },
  background: { pauseMs: 15_000, timesCost: 500 },
};
/** The folders of this many runs are watched. An older run that goes on again is found by the poll. */
const WATCHED_RUNS = 10;

/** The workspace's runs, kept up to date, and the one that the live view follows. */
export class RunList implements vscode.Disposable {
  /** Undefined until the first look has ended. */
  listing: RunListing | undefined;
  /** Why the last look failed. */
  failure: string | undefined;
  followed: Followed | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  private readonly followedChanged = new vscode.EventEmitter<void>();
  /** Fires after every look, because time alone ends a run. */
  readonly onDidLook = this.changed.event;
  /** Also fires when the followed run is written to, or stops being active. */
  readonly onDidChangeFollowed = this.followedChanged.event;

  private readonly following = new Following();
  private readonly hints = new FolderHints(() => this.hint());
  private readonly subscriptions: { dispose(): unknown }[] = [this.changed, this.followedChanged, this.hints];
  private client: WorkerClient<RunMethods> | undefined;
  private state: "new" | "waiting" | "looking" | "disposed" = "new";
  private timer: NodeJS.Timeout | undefined;
  private isHinted = false;
  private isShown = false;
  private lastLookEnded = 0;
  private recentCostsMs = [0];
  private followedState: string | undefined;

  constructor(
    private readonly workerScript: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  start(): void {
    if (this.state !== "new") return;
    this.state = "waiting";
    this.subscriptions.push(
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (SCOPE_SETTINGS.some((setting) => event.affectsConfiguration(setting))) this.refresh();
      }),
      vscode.window.onDidChangeWindowState(() => this.schedule()),
    );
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

  pin(path: string): void {
    this.following.pinnedPath = path;
    this.announce();
  }

  unpin(): void {
    this.following.pinnedPath = undefined;
    this.announce();
  }

  dispose(): void {
    this.state = "disposed";
    clearTimeout(this.timer);
    this.client?.stop("The window is closing.");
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
    const unhinted = this.isShown && vscode.window.state.focused ? PACE.watched : PACE.background;
    const { pauseMs, timesCost } = this.isHinted ? PACE.hinted : unhinted;
    // The least of a few, so that a cold start or a busy moment does not slow the list.
    const pause = Math.max(pauseMs, timesCost * Math.min(...this.recentCostsMs));
    this.timer = setTimeout(() => void this.look(), Math.max(0, this.lastLookEnded + pause - Date.now()));
  }

  private async look(): Promise<void> {
    this.state = "looking";
    this.isHinted = false;
    const scopes = runScopes();
    const started = performance.now();
    try {
      this.listing = scopes.length > 0 ? await this.worker.call("list", scopes) : { runs: [], places: [] };
      this.failure = undefined;
    } catch (error) {
      if (this.isDisposed) return;
      const failure = failureMessage(error);
      if (failure !== this.failure) this.log.error(`Could not list the runs: ${failureTrace(error)}`);
      this.failure = failure;
    }
    if (this.isDisposed) return;
    this.recentCostsMs = [...this.recentCostsMs.slice(-2), performance.now() - started];
    this.lastLookEnded = Date.now();
    this.state = "waiting";
    this.watch(scopes.flatMap(({ folders }) => folders));
    this.schedule();
    this.announce();
  }

  private watch(workspaceFolders: string[]): void {
    const { runs = [], places = [] } = this.listing ?? {};
    this.hints.watchOnly([
      ...workspaceFolders.map((folder) => join(folder, ".context-budget", "runs")),
      ...places.filter((place) => isAbsolute(place) && !/[*{]/.test(place)),
      ...runs.slice(0, WATCHED_RUNS).map(({ path }) => dirname(path)),
    ]);
  }

  private announce(): void {
    this.followed = this.following.choose(this.listing?.runs ?? []);
    const state = this.followed && JSON.stringify([this.followed, isActive(this.followed.run)]);
    const hasChanged = state !== this.followedState;
    this.followedState = state;
    this.changed.fire();
    if (hasChanged) this.followedChanged.fire();
  }

  private get isDisposed(): boolean {
    return this.state === "disposed";
  }

  private get worker(): WorkerClient<RunMethods> {
    return (this.client ??= new WorkerClient(this.workerScript, {
      onCrash: () => (this.client = undefined),
    }));
  }
}
