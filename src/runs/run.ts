import { join } from "node:path";

/** Where a workspace folder keeps its recordings. */
export const RUNS_FOLDER = join(".context-budget", "runs");

/** The index of runs, in the folder of caches. */
export const INDEX_FOLDER = "run-index.v1";

/** The agent of a file that any program may have saved. */
export const UNKNOWN_AGENT = "Transcript";

/** A transcript as a list shows it, from a look at its start alone. */
export interface Run {
  path: string;
  /** Such as "Claude Code", "Codex" or "Recording". */
  agent: string;
  /** Text from the transcript. Null if its start has none. */
  title: string | null;
  /** When it or one of its subagents was last written, in milliseconds since 1970. */
  modified: number;
  /** The innermost of the listed folders that it worked in or was saved in. None for a chat of the whole window. */
  folder?: string | undefined;
  /** Subagents that have files of their own. */
  subagents: Run[];
}

/** What only reading a whole run can tell. */
export interface RunFigures {
  turns: number;
  /** Null while there is no turn. */
  peak: { tokens: number; estimated: boolean } | null;
}

/** A run that was written this recently is taken to be going on. */
export const ACTIVE_FOR_MS = 2 * 60_000;

export function isActive({ modified }: Pick<Run, "modified">, now = Date.now()): boolean {
  return now - modified < ACTIVE_FOR_MS;
}

export function withSubagents(runs: Run[]): Run[] {
  return runs.flatMap((run) => [run, ...withSubagents(run.subagents)]);
}
