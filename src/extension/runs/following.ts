import { isActive, type Run } from "../../runs/run";

export interface Followed {
  run: Run;
  pinned: boolean;
}

export function withSubagents(runs: Run[]): Run[] {
  return runs.flatMap((run) => [run, ...withSubagents(run.subagents)]);
}

/** Picks the run for the live view, without flipping between two agents that write in turn. */
export class Following {
  pinnedPath: string | undefined;
  private presentPath: string | undefined;
  private activePaths = new Set<string>();

  /** `runs` are newest first. */
  choose(runs: Run[], now = Date.now()): Followed | undefined {
    const active = runs.filter((run) => isActive(run, now));
    const started = active.find(({ path }) => !this.activePaths.has(path));
    this.activePaths = new Set(active.map(({ path }) => path));

    const pinned = withSubagents(runs).find(({ path }) => path === this.pinnedPath);
    const run = pinned ?? started ?? active.find(({ path }) => path === this.presentPath) ?? runs.at(0);
    this.presentPath = pinned ? undefined : run?.path;
    return run && { run, pinned: run === pinned };
  }
}
