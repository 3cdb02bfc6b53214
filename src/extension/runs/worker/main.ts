// The worker thread that lists runs and works out their figures.
import { listRuns, runFigures } from "../../../live/runs";
import { serve } from "../../worker/serve";
import type { RunMethods } from "./protocol";

serve<RunMethods>({ list: listRuns, figures: runFigures });
