import type { Budgets } from "../../../analysis/budgets";
import type { EditorStorage } from "../../../runs/places/editor-folders";
import type { ManyRuns } from "../../../runs/ranking";
import type { Run, RunFigures } from "../../../runs/run";

/** Workspace folders that share their settings. */
export interface RunScope {
  folders: string[];
  glob: string | undefined;
  excludes: string[];
}

export interface RunListing {
  /** Newest first. */
  runs: Run[];
  /** Where runs were looked for. */
  places: string[];
}

/** Among `files`, a run comes before its subagents. */
export type RankingSource = { folder: string } | { files: string[] };

export interface RunMethods {
  list: (scope: RunScope & { editor: EditorStorage | undefined }) => Promise<RunListing>;
  figures: (path: string) => Promise<RunFigures>;
  rank: (source: RankingSource, budgets: Budgets) => Promise<ManyRuns>;
}
