import { Readable } from "node:stream";
import type { Budgets } from "../../../analysis/budgets";
import { rankTools, type ManyRuns } from "../../../runs/ranking";
import { filesUnder } from "../../../runs/read-each";
import type { RankingSource } from "./protocol";

export async function rank(
  source: RankingSource,
  budgets: Budgets,
  onProgress: (fraction: number) => void,
): Promise<ManyRuns> {
  const paths = (): AsyncIterable<string> | string[] =>
    "files" in source ? source.files : filesUnder(source.folder);
  const total = await Readable.from(paths()).reduce((count: number) => count + 1, 0);
  let done = 0;
  const percent = (): number => Math.min(100, Math.floor((100 * done) / total));
  return rankTools(paths(), budgets, () => {
    const before = percent();
    done += 1;
    if (percent() > before) onProgress(percent() / 100);
  });
}
