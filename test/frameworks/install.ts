// Runs before the tests are collected, since they import the MCP client.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const modified = (name) => statSync(join(import.meta.dirname, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function setup() {
  if (modified("node_modules/.package-lock.json") >= modified("package-lock.json")) return;
  // The Claude Agent SDK's optional package is a 300 MB program that the tests never start.
  execSync("npm ci --omit=optional --ignore-scripts --no-audit --no-fund", {
    cwd: import.meta.dirname,
    stdio: "inherit",
  });
}
