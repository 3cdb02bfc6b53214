import { isActive, type Run } from "./run";

/** A run keeps its place through a pause as long as it has been growing, within these limits. */
const PAUSE_MS = { least: 5000, most: 30_000 };

/**
 * Picks the run to show: the one that is growing. It does not flip between two agents that write in turn, and
 * a short run soon gives way. A file's time is not enough to go by, since a copied log has a new one.
 */
export class Following {
  private readonly growth = new Map<string, { first: number; last: number }>();
  private presentPath: string | undefined;

  noteGrowth(path: string, now = Date.now()): void {
    this.growth.set(path, { first: this.growth.get(path)?.first ?? now, last: now });
  }

  /** As of the last choice. */
  isGrowing(path: string): boolean {
    return this.growth.has(path);
  }

  /** `runs` are newest first. With none growing, the newest is chosen. */
  choose(runs: Run[], now = Date.now()): Run | undefined {
    for (const [path, { last }] of this.growth)
      if (!isActive({ modified: last }, now)) this.growth.delete(path);
    const growing = runs
      .flatMap((run) => {
        const span = this.growth.get(run.path);
        return span ? { run, ...span } : [];
      })
      .sort((a, b) => b.last - a.last);
    const kept = growing.find(
      ({ run, first, last }) =>
        run.path === this.presentPath &&
        now - last < Math.min(PAUSE_MS.most, Math.max(PAUSE_MS.least, last - first)),
    );
    const run = (kept ?? growing[0])?.run ?? runs[0];
    this.presentPath = run?.path;
    return run;
  }
}
