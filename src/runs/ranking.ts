// Tools across runs, for the command line and the editor.
import type { Budgets } from "../analysis/budgets";
import type { Copies } from "../analysis/own-turns";
import { resultRows } from "../analysis/run-rows";
import { kindOfTool } from "../analysis/tool-names";
import { ToolRanking, type RankedTool } from "../analysis/tool-ranking";
import { CopyFinder } from "./copies";
import { readSized, type SizedRun } from "./index/sized-run";
import { readEach, type FileOutcome } from "./read-each";

export interface FileNote {
  file: string;
  message: string;
}

export interface ManyRuns {
  tools: RankedTool[];
  /** Every file is in one of these counts. */
  files: { runs: number; sideFiles: number; skipped: number; broken: number };
  /** Results that a run repeats or inherits from another. They are not among the calls. */
  copiedResults: number;
  broken: FileNote[];
  /** The first warning of each run that has any. */
  warnings: FileNote[];
}

/** The two lists end here, so that they do not grow with the folder. */
const MAX_NOTES = 100;
const COUNTS = { run: "runs", sideFile: "sideFiles", skipped: "skipped", broken: "broken" } as const;

type Paths = AsyncIterable<string> | Iterable<string>;

/** Each file's outcome, through the index, with what its threads repeat of the runs before it. */
export async function* withCopies(paths: Paths): AsyncGenerator<[FileOutcome<SizedRun>, Copies[]]> {
  const finder = new CopyFinder();
  for await (const outcome of readEach(paths, readSized))
    yield [outcome, outcome.kind === "run" ? finder.copiesIn(outcome.transcript.prints) : []];
}

export async function rankTools(
  paths: Paths,
  budgetsOf: (path: string) => Budgets,
  onFile: (outcome: FileOutcome<SizedRun>, copies: Copies[]) => void,
  { byKind = false }: { byKind?: boolean | undefined } = {},
): Promise<ManyRuns> {
  const ranking = new ToolRanking();
  const files = { runs: 0, sideFiles: 0, skipped: 0, broken: 0 };
  const [broken, warnings]: [FileNote[], FileNote[]] = [[], []];
  let copiedResults = 0;
  for await (const [outcome, copies] of withCopies(paths)) {
    const note = (notes: FileNote[], message: string | undefined): void => {
      if (message && notes.length < MAX_NOTES) notes.push({ file: outcome.path, message });
    };
    files[COUNTS[outcome.kind]] += 1;
    if (outcome.kind === "broken") note(broken, outcome.message);
    if (outcome.kind === "run") note(warnings, outcome.transcript.warnings[0]?.message);
    for (const row of outcome.kind === "run"
      ? resultRows(outcome.transcript, budgetsOf(outcome.path), copies)
      : []) {
      if (byKind) row.tool = kindOfTool(row.tool);
      ranking.add(row);
      copiedResults += Number(row.copied);
    }
    onFile(outcome, copies);
  }
  return { tools: ranking.tools(), files, copiedResults, broken, warnings };
}
