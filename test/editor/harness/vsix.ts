import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

export const PROJECT_ROOT = resolve(__dirname, "../../..");
export const EXAMPLE_TRANSCRIPT = join(PROJECT_ROOT, "examples/research-agent/transcript.json");

/** Packs dist/ as it stands, so build first. Resolves to the VSIX's path. */
export async function packageExtension(folder: string): Promise<string> {
  const vsix = join(folder, "context-budget.vsix");
  await promisify(execFile)(process.execPath, ["--import", "tsx", "scripts/package.ts", "--out", vsix], {
    cwd: PROJECT_ROOT,
  });
  return vsix;
}
