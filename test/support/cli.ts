import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const CLI = join(import.meta.dirname, "../../dist/cli.js");

/** Runs the built command in `folder`, which is also its home. */
export function cli(folder, ...args) {
  return cliAt(folder, folder, ...args);
}

export function cliAt(home, folder, ...args) {
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  return spawnSync(process.execPath, [CLI, ...args], { cwd: folder, env, encoding: "utf8" });
}

/** The same, with no file allowed to grow past this many KiB, as on a disk that fills up. */
export function cliWithFileLimit(kibibytes, folder, ...args) {
  const script = `ulimit -f ${kibibytes}; exec "$@"`;
  const env = { PATH: process.env.PATH, HOME: folder };
  const options = { cwd: folder, env, encoding: "utf8" };
  return spawnSync("bash", ["-c", script, "-", process.execPath, CLI, ...args], options);
}
