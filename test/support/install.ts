// Runs before the slow tests are collected: they import the MCP client, and two must not install one thing at once.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { canRun, canRunCodeServer } from "../editor/harness/programs";
import { requireEnvironments } from "../frameworks/python-environments";

const FRAMEWORKS = join(import.meta.dirname, "../frameworks");
const modified = (name) => statSync(join(FRAMEWORKS, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function setup() {
  // The Claude Agent SDK's optional package is a 300 MB program that the tests never start.
  if (modified("node_modules/.package-lock.json") < modified("package-lock.json"))
    execSync("npm ci --omit=optional --ignore-scripts --no-audit --no-fund", {
      cwd: FRAMEWORKS,
      stdio: "inherit",
    });
  canRun("Python", requireEnvironments);
  canRunCodeServer();
}
