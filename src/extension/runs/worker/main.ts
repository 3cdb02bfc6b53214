// The worker thread that lists runs, works out their figures and ranks their tools.
import { listRuns, runFigures } from "../../../runs/list";
import { serve } from "../../worker/serve";
import type { RunMethods } from "./protocol";
import { rank } from "./rank";

const host = serve<RunMethods>({
  list: listRuns,
  figures: runFigures,
  rank: (source, budgets) => rank(source, budgets, onProgress),
});

function onProgress(fraction: number): void {
  void host.$callEvent("onProgress", fraction);
}
