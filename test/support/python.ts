import { spawnSync } from "node:child_process";
import { canRun } from "../editor/harness/programs";

export const PYTHON = process.platform === "win32" ? "python" : "python3";

export const hasPython = canRun("Python", () => {
  if (spawnSync(PYTHON, ["--version"]).error) throw new Error(`${PYTHON} is not on PATH.`);
});
