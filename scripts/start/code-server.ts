import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listFiles, PackageManager } from "@vscode/vsce";
import { launch } from "./launch";
import { root } from "./paths";
import { EXTENSIONS, WORKSPACE, writeFileIn, writeWorkspace } from "./workspace";

// Paths are relative because conda-forge's launcher splits its arguments at spaces.
// --host and --port, unlike --bind-addr, win over the environment.
const ARGS = [
  ...["--host", "127.0.0.1", "--port", "0", "--auth", "none"],
  ...["--config", "config.yaml", "--user-data-dir", "data", "--extensions-dir", EXTENSIONS],
  ...["--disable-workspace-trust", "--disable-telemetry", "--disable-update-check", "--disable-proxy"],
  WORKSPACE,
];

/** A copy, not a link: the editor writes to the manifest of an installed extension. */
async function copyExtension(folder: string): Promise<void> {
  for (const file of await listFiles({ cwd: root, packageManager: PackageManager.None })) {
    cpSync(join(root, file), join(folder, file));
  }
}

/** Serves the chart until interrupted, from a profile of its own that is then deleted. */
export async function openInCodeServer(
  launcher: string,
  transcript: string,
  scratch: string,
): Promise<boolean> {
  writeWorkspace(scratch, transcript);
  writeFileIn(scratch, "data/User/settings.json", { "chat.disableAIFeatures": true });
  await copyExtension(join(scratch, EXTENSIONS, "context-budget"));

  const server = launch(launcher, ARGS, {
    cwd: scratch,
    // With VSCODE_IPC_HOOK_CLI set, it would hand over to the editor whose terminal this is.
    env: { ...process.env, XDG_DATA_HOME: scratch, EXTENSIONS_GALLERY: "{}", VSCODE_IPC_HOOK_CLI: undefined },
    stdio: ["ignore", "pipe", "pipe"],
    // A process group of its own: a launcher script does not pass signals on.
    detached: true,
  });
  const stop = (): void => {
    if (server.pid !== undefined) process.kill(-server.pid);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);

  let startupLog = "";
  let url: string | undefined;
  const watchForUrl = (chunk: Buffer): void => {
    if (url) return;
    startupLog += chunk.toString();
    url = /listening on (http:\S+)\s/.exec(startupLog)?.[1];
    if (url) console.log(`The chart of ${transcript} is at ${url}\nPress Ctrl+C to stop code-server.`);
  };
  server.stdout?.on("data", watchForUrl);
  server.stderr?.on("data", watchForUrl);
  await once(server, "close");
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.off(signal, stop);

  if (url) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  else console.log(`${startupLog}code-server did not start.`);
  return url !== undefined;
}
