// The worker thread that lists runs, works out their figures and ranks their tools.
import { Readable } from "node:stream";
import { DEFAULT_BUDGETS, type Budgets } from "../../analysis/budgets";
import { listRuns, runFigures } from "../../runs/list";
import { rankTools, type ManyRuns } from "../../runs/ranking";
import { filesUnder } from "../../runs/read-each";
import { serve } from "../worker/serve";

/** Each of `files` has the budgets of its own folder, and a run comes before its subagents. */
export type RankingSource = { folder: string; budgets: Budgets } | { files: Map<string, Budgets> };

async function rank(source: RankingSource): Promise<ManyRuns> {
  const paths = (): AsyncIterable<string> | Iterable<string> =>
    "files" in source ? source.files.keys() : filesUnder(source.folder);
  const budgetsOf = (path: string): Budgets =>
    "files" in source ? (source.files.get(path) ?? DEFAULT_BUDGETS) : source.budgets;
  const total = await Readable.from(paths()).reduce((count: number) => count + 1, 0);
  let done = 0;
  const percent = (): number => Math.min(100, Math.floor((100 * done) / total));
  return rankTools(paths(), budgetsOf, () => {
    const before = percent();
    done += 1;
    if (percent() > before) void host.$callEvent("onProgress", percent() / 100);
  });
}

const methods = { list: listRuns, figures: runFigures, rank };
export type RunMethods = typeof methods;
const host = serve(methods);
