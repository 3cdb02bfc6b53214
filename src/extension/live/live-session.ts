import { basename } from "node:path";
import * as vscode from "vscode";
import type { LiveAlert } from "../../analysis/live-summary";
import { ACTIVE_FOR_MS, isActive } from "../../runs/run";
import type { LiveState } from "../../view/live-protocol";
import type { RunList } from "../runs/run-list";
import { RunFollower, type FollowerServices } from "./run-follower";

export interface RunAlert {
  path: string;
  title: string;
  alert: LiveAlert;
}

/** The state of the run that the list says to follow. A run is read only while it is active, pinned or on show. */
export class LiveSession implements vscode.Disposable {
  state: LiveState | null = null;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly alerted = new vscode.EventEmitter<RunAlert>();
  /** Fires on every change of a file in which something has gone over budget since following began. */
  readonly onDidAlert = this.alerted.event;

  private follower: RunFollower | undefined;
  /** The follower may see a write before the list does. */
  private lastWrite: { path: string; at: number } | undefined;
  private isOnShow = false;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly listSubscription: vscode.Disposable;

  constructor(
    private readonly runList: RunList,
    private readonly services: FollowerServices,
  ) {
    this.listSubscription = runList.onDidChangeFollowed(() => this.refresh());
    this.refresh();
  }

  get path(): string | undefined {
    return this.follower?.path;
  }

  setOnShow(isOnShow: boolean): void {
    this.isOnShow = isOnShow;
    this.refresh();
  }

  /** Reads the run again from its start. */
  retry(): void {
    this.follow(undefined);
    this.refresh();
  }

  dispose(): void {
    clearTimeout(this.idleTimer);
    this.follow(undefined);
    vscode.Disposable.from(this.listSubscription, this.changed, this.alerted).dispose();
  }

  private refresh(): void {
    clearTimeout(this.idleTimer);
    const { followed } = this.runList;
    if (followed) {
      const { run, pinned } = followed;
      const modified = Math.max(run.modified, this.lastWrite?.path === run.path ? this.lastWrite.at : 0);
      const active = isActive({ modified });
      // Capped, because a file's time may lie far in the future.
      const untilIdle = Math.min(ACTIVE_FOR_MS, modified + ACTIVE_FOR_MS - Date.now());
      if (active) this.idleTimer = setTimeout(() => this.refresh(), untilIdle);
      this.follow(active || pinned || this.isOnShow ? run.path : undefined);
      this.state = {
        run: { title: run.title ?? basename(run.path), agent: run.agent, active, pinned },
        reading: this.follower?.reading ?? { status: "loading" },
      };
    } else {
      this.follow(undefined);
      this.state = null;
    }
    this.changed.fire();
  }

  private follow(path: string | undefined): void {
    if (this.follower?.path === path) return;
    this.follower?.dispose();
    this.follower =
      path === undefined
        ? undefined
        : new RunFollower(path, this.services, (fileChanged) => this.receive(path, fileChanged));
  }

  private receive(path: string, fileChanged: boolean): void {
    if (fileChanged) this.lastWrite = { path, at: Date.now() };
    this.refresh();
    if (!fileChanged || this.path !== path || this.state?.reading.status !== "ready") return;
    const { alert } = this.state.reading.summary;
    if (alert) this.alerted.fire({ path, title: this.state.run.title, alert });
  }
}
