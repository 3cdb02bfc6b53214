// A command for `mcp wrap` that needs only the editor, and outlasts an update of the extension or its removal.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeWhole, type WholeFile } from "../files/write-whole";

/** The launcher's value of ELECTRON_RUN_AS_NODE. The wrapper takes it out of the server's environment again. */
export const LAUNCHER_MARK = "context-budget";

const isWindows = process.platform === "win32";
const folderIn = (home: string): string => join(home, ".context-budget", "bin");

/** Configuration files hold this path, so it can never change. */
export const launcherPath = (home: string): string =>
  join(folderIn(home), isWindows ? "context-budget.cmd" : "context-budget");

/** Copies `bundles` beside the launcher, which runs them on `node`: the editor's own, while that is there. */
export function installLauncher(home: string, bundles: string, node: string): void {
  const copy = join(folderIn(home), "node");
  mkdirSync(copy, { recursive: true });
  const keep = (file: WholeFile & { content: Buffer }): void => {
    if (!existsSync(file.path) || !file.content.equals(readFileSync(file.path))) writeWhole(file);
  };
  // The parts are named by their content, so a server that starts meanwhile gets the old whole or the new.
  const names = [...bundlesIn(bundles).filter((name) => name !== ENTRY), ENTRY];
  for (const name of names) keep({ path: join(copy, name), content: readFileSync(join(bundles, name)) });
  const script = (isWindows ? batchFile : shellScript)(node, join(copy, ENTRY));
  keep({ path: launcherPath(home), content: Buffer.from(script), mode: 0o755 });
  for (const name of bundlesIn(copy)) if (!names.includes(name)) rmSync(join(copy, name), { force: true });
}

const ENTRY = "cli.mjs";
const bundlesIn = (folder: string): string[] => readdirSync(folder).filter((name) => name.endsWith(".mjs"));

const PURPOSE =
  "Written by the Context Budget extension, and kept up to date by it. It serves the mcp commands only.";

function shellScript(node: string, cli: string): string {
  const quoted = (path: string): string => `'${path.replaceAll("'", "'\\''")}'`;
  return [
    "#!/bin/sh",
    `# ${PURPOSE}`,
    `context_budget_node=${quoted(node)}`,
    '[ -x "$context_budget_node" ] || context_budget_node=node',
    `export ELECTRON_RUN_AS_NODE="\${ELECTRON_RUN_AS_NODE:-${LAUNCHER_MARK}}"`,
    `exec "$context_budget_node" ${quoted(cli)} "$@"\n`,
  ].join("\n");
}

function batchFile(node: string): string {
  const program = `"${node.replaceAll("%", "%%")}"`;
  return [
    "@echo off",
    `rem ${PURPOSE}`,
    "setlocal",
    `if not defined ELECTRON_RUN_AS_NODE set ELECTRON_RUN_AS_NODE=${LAUNCHER_MARK}`,
    `set CONTEXT_BUDGET_NODE=${program}`,
    `if not exist ${program} set CONTEXT_BUDGET_NODE=node`,
    '%CONTEXT_BUDGET_NODE% "%~dp0node\\cli.mjs" %*\r\n',
  ].join("\r\n");
}
