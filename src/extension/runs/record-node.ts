import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** As `engines.node` in package.json. */
const OLDEST_NODE = "20.19";

/** Electron cannot read a console's input on Windows, so the editor's own Node comes second. */
export async function nodeToRecordOn(cwd: string): Promise<{ path: string; env: Record<string, string> }> {
  const asking = promisify(execFile)("node", ["-p", "process.versions.node + ' ' + process.execPath"], {
    cwd,
    timeout: 10_000,
  });
  const { stdout } = await asking.catch(() => ({ stdout: "" }));
  const [, version = "0", path] = /^([\d.]+) (.+)$/m.exec(stdout) ?? [];
  return path && version.localeCompare(OLDEST_NODE, "en", { numeric: true }) >= 0
    ? { path, env: {} }
    : { path: process.execPath, env: { ELECTRON_RUN_AS_NODE: "1" } };
}
