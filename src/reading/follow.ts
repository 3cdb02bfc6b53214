import type { FSWatcher } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { Reading, type LoadedTranscript } from "./reading";
import { InputError } from "../model/input-error";
import { watchFolder } from "../io/watch-folder";

export interface FollowListener {
  /** `reset`: the file was truncated, replaced or rewritten since the last update, and was read from its start. */
  onUpdate(loaded: LoadedTranscript, reset: boolean): void;
  /** The file is gone, or is no transcript yet. Following goes on. */
  onError(error: InputError): void;
  onProgress?(fraction: number): void;
}

export interface Follower {
  /** Looks at the file now. Resolves once the listener knows of all that had been written. */
  check(): Promise<void>;
  stop(): void;
}

/** Watch events are hints: some are lost, and a network drive has none. */
const POLL_MS = 1000;
/** A subagent's file appears soon after the call that starts it, so an idle run needs no search for one. */
const SIDE_FILE_SEARCH_MS = 30_000;

export function followTranscript(path: string, listener: FollowListener): Follower {
  return new FileFollower(path, listener);
}

class FileFollower implements Follower {
  private reading: Reading | undefined;
  private hasUpdated = false;
  private isReset = false;
  private lastChange = Date.now();
  private lastError = "";
  /** The state of a file that could not be read. It is not tried again until that changes. */
  private refusedAt: string | undefined;
  private watcher: FSWatcher | undefined;
  private readonly timer = setInterval(() => void this.enqueue(true), POLL_MS);
  private isStopped = false;
  private running = Promise.resolve();
  private waiting: { findSideFiles: boolean } | undefined;

  constructor(
    private readonly path: string,
    private readonly listener: FollowListener,
  ) {
    void this.check();
  }

  check(): Promise<void> {
    return this.enqueue(true);
  }

  stop(): void {
    this.isStopped = true;
    clearInterval(this.timer);
    this.watcher?.close();
  }

  /** One look at a time, and one waiting however many events come meanwhile. */
  private enqueue(findSideFiles: boolean): Promise<void> {
    if (this.waiting) this.waiting.findSideFiles ||= findSideFiles;
    else {
      const look = (this.waiting = { findSideFiles });
      this.running = this.running.then(() => {
        this.waiting = undefined;
        return this.look(look.findSideFiles);
      });
    }
    return this.running;
  }

  private async look(findSideFiles: boolean): Promise<void> {
    if (this.isStopped) return;
    this.watchFolder();
    const loaded = await this.read(findSideFiles).catch((error: unknown) => this.report(error));
    if (loaded) this.update(loaded);
  }

  private async read(findSideFiles: boolean): Promise<LoadedTranscript | undefined> {
    const stats = await stat(this.path).catch(() => undefined);
    const state = `${stats?.ino ?? ""} ${stats?.size ?? ""} ${stats?.ctimeMs ?? ""}`;
    if (state === this.refusedAt) return undefined;
    const { reading = new Reading(this.path) } = this;
    const isNew = reading !== this.reading;
    // Until the read is over the reading counts as lost, since one that fails cannot go on.
    [this.reading, this.refusedAt] = [undefined, state];
    this.isReset ||= isNew && this.hasUpdated;
    const change = await reading.catchUp({
      findSideFiles: isNew || (findSideFiles && Date.now() - this.lastChange < SIDE_FILE_SEARCH_MS),
      onProgress: (fraction) => this.listener.onProgress?.(fraction),
    });
    this.refusedAt = undefined;
    if (change === "rewritten") return this.read(true);
    this.reading = reading;
    if (change === "none") return undefined;
    this.lastChange = Date.now();
    return reading.snapshot();
  }

  private update(loaded: LoadedTranscript): void {
    const { isReset } = this;
    [this.hasUpdated, this.isReset, this.lastError] = [true, false, ""];
    if (!this.isStopped) this.listener.onUpdate(loaded, isReset);
  }

  private report(error: unknown): undefined {
    const known =
      error instanceof InputError ? error : new InputError(`Cannot read ${this.path}: ${String(error)}`);
    if (known.message !== this.lastError && !this.isStopped) this.listener.onError(known);
    this.lastError = known.message;
    // Its folder may be gone too, and a watcher does not follow a new one of the same name.
    if (!this.reading) this.unwatch();
  }

  /** The folder, not the file, so that a replaced file is noticed. */
  private watchFolder(): void {
    try {
      this.watcher ??= watchFolder(dirname(this.path), (name) => {
        if (name === null || name === basename(this.path)) void this.enqueue(false);
      }).on("error", () => this.unwatch());
    } catch {
      // The folder does not exist yet. The next poll tries again.
    }
  }

  private unwatch(): void {
    this.watcher?.close();
    this.watcher = undefined;
  }
}
