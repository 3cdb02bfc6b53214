import { basename } from "node:path";
import * as vscode from "vscode";
import type { LiveSummary } from "../../analysis/live-summary";
import { Following } from "../../runs/following";
import { isActive, type Run } from "../../runs/run";
import type { LiveState, OtherRun } from "../../view/live-protocol";
import type { RunList } from "../runs/run-list";
import { WatchedRun, type WatchServices } from "./watched-run";

/** Each takes a thread, and a checkout can give a new time to any number of saved runs. */
const MOST_WATCHED = 12;

export interface RunSummary {
  path: string;
  title: string;
  summary: LiveSummary;
  fileChanged: boolean;
}

/** Watches every active run, and has the state of the one to show. An idle run is read only while pinned or on show. */
export class LiveSession implements vscode.Disposable {
  state: LiveState | null = null;
  /** Of the run in `state`. */
  path: string | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly summarized = new vscode.EventEmitter<RunSummary>();
  /** Fires for every watched run. */
  readonly onDidSummarize = this.summarized.event;

  private readonly following = new Following();
  private readonly watched = new Map<string, WatchedRun>();
  private readonly started = Date.now();
  private isOnShow = false;
  private readonly listSubscription: vscode.Disposable;

  constructor(
    private readonly runList: RunList,
    private readonly services: WatchServices,
  ) {
    this.listSubscription = runList.onDidLook(() => this.refresh());
    this.refresh();
  }

  /** Whether `onDidSummarize` gives this run's figures, or soon will. */
  hasFiguresFor(path: string): boolean {
    const status = this.watched.get(path)?.reading.status;
    return status === "loading" || status === "ready";
  }

  setOnShow(isOnShow: boolean): void {
    this.isOnShow = isOnShow;
    this.refresh();
  }

  /** Reads the run again from its start. */
  retry(): void {
    if (this.path) this.watched.get(this.path)?.restart();
  }

  dispose(): void {
    this.watchOnly([]);
    vscode.Disposable.from(this.listSubscription, this.changed, this.summarized).dispose();
  }

  private refresh(): void {
    const { listing, pinned } = this.runList;
    const runs = listing?.runs ?? [];
    const chosen = this.following.choose(runs);
    const shown = pinned ?? chosen;
    const isGrowing = ({ path }: Run): boolean => this.following.isGrowing(path);
    const live = [...new Set([...runs.filter(isGrowing), ...runs.filter((run) => isActive(run))])];
    const watched = live.slice(0, MOST_WATCHED);
    this.watchOnly(shown && (pinned || this.isOnShow) ? [...watched, shown] : watched);

    const before = JSON.stringify(this.state);
    this.path = shown?.path;
    this.state = shown
      ? {
          run: {
            title: titleOf(shown),
            agent: shown.agent,
            active: isGrowing(shown) || isActive(shown),
            pinned: !!pinned,
          },
          reading: this.watched.get(shown.path)?.reading ?? { status: "loading" },
          // In an order that holds while they write in turn.
          others: watched
            .filter(({ path }) => path !== shown.path)
            .flatMap((run) => this.glanceAt(run))
            .sort((a, b) => a.path.localeCompare(b.path)),
        }
      : null;
    if (JSON.stringify(this.state) !== before) this.changed.fire();
  }

  private glanceAt(run: Run): OtherRun[] {
    const reading = this.watched.get(run.path)?.reading;
    const turn = reading?.status === "ready" && reading.summary.turns.at(-1);
    if (!turn) return [];
    const { total, window, reportedInputTokens } = turn;
    const isPastBudget = reading.summary.forecast.kind === "past";
    return [
      {
        path: run.path,
        title: titleOf(run),
        total,
        window,
        estimated: reportedInputTokens === null,
        isPastBudget,
      },
    ];
  }

  private watchOnly(runs: Run[]): void {
    for (const [path, watched] of this.watched) {
      if (runs.some((run) => run.path === path)) continue;
      watched.dispose();
      this.watched.delete(path);
    }
    for (const run of runs) if (!this.watched.has(run.path)) this.watched.set(run.path, this.watch(run));
  }

  private watch(run: Run): WatchedRun {
    const { path } = run;
    return new WatchedRun(path, this.started, this.services, {
      onGrowth: () => this.following.noteGrowth(path),
      onSummary: (summary, fileChanged) => {
        this.refresh();
        this.summarized.fire({ path, title: titleOf(this.runList.find(path) ?? run), summary, fileChanged });
      },
      onTrouble: () => this.refresh(),
    });
  }
}

function titleOf({ title, path }: Run): string {
  return title ?? basename(path);
}
