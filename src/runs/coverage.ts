// Apart from the ranking, so that the editor can word it without loading the importers.
import { leastDollars, plural, shortTokens } from "../analysis/wording";
import type { Totals } from "./overview";
import type { ManyRuns } from "./ranking";

/** What was read and what was left out. */
export function coverage({ files, copiedResults }: ManyRuns): string {
  return [
    plural(files.runs, "run"),
    files.sideFiles > 0 && plural(files.sideFiles, "side file"),
    files.skipped > 0 && `${plural(files.skipped, "other file")} skipped`,
    files.broken > 0 && plural(files.broken, "unreadable file"),
    copiedResults > 0 && `${plural(copiedResults, "copied result")} not counted again`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export const totalsText = ({ turns, sentTokens, cost, costIsEstimate }: Totals): string =>
  `${plural(turns, "turn")}, ${shortTokens(sentTokens)} tokens sent, cost ${leastDollars(cost, costIsEstimate)}`;
