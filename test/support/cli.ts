import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const CLI = join(import.meta.dirname, "../../dist/cli.js");

/** Runs the built command in `folder`, which is also its home. */
export function cli(folder, ...args) {
  const env = { PATH: process.env.PATH, HOME: folder, USERPROFILE: folder };
  return spawnSync(process.execPath, [CLI, ...args], { cwd: folder, env, encoding: "utf8" });
}
