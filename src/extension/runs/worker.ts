// The worker thread that lists runs, works out their figures and ranks their tools.
import { Readable } from "node:stream";
import { DEFAULT_BUDGETS, type Budgets } from "../../analysis/budgets";
import type { Copies } from "../../analysis/own-turns";
import type { SizedRun } from "../../runs/index/sized-run";
import { listRuns, runFigures } from "../../runs/list";
import { Overview, type OverviewFigures } from "../../runs/overview";
import { rankTools, type ManyRuns } from "../../runs/ranking";
import { filesUnder, type FileOutcome } from "../../runs/read-each";
import { serve } from "../worker/serve";

/** Each of `files` has the budgets of its own folder, and a run comes before its subagents. */
export type RankingSource = { folder: string; budgets: Budgets } | { files: Map<string, Budgets> };

export type Ranking = ManyRuns & OverviewFigures;

async function rank(source: RankingSource, byKind: boolean): Promise<Ranking> {
  const paths = (): AsyncIterable<string> | Iterable<string> =>
    "files" in source ? source.files.keys() : filesUnder(source.folder);
  const budgetsOf = (path: string): Budgets =>
    "files" in source ? (source.files.get(path) ?? DEFAULT_BUDGETS) : source.budgets;
  const total = await Readable.from(paths()).reduce((count: number) => count + 1, 0);
  let done = 0;
  const percent = (): number => Math.min(100, Math.floor((100 * done) / total));
  const overview = new Overview();
  const onFile = (outcome: FileOutcome<SizedRun>, copies: Copies[]): void => {
    if (outcome.kind === "run") overview.add(outcome.transcript, budgetsOf(outcome.path), copies);
    const before = percent();
    done += 1;
    if (percent() > before) void host.$callEvent("onProgress", percent() / 100);
  };
  const ranked = await rankTools(paths(), budgetsOf, onFile, { byKind });
  return { ...ranked, ...overview.figures() };
}

const methods = { list: listRuns, figures: runFigures, rank };
export type RunMethods = typeof methods;
const host = serve(methods);
