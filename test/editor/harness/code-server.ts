// code-server, with everything it stores kept in one scratch folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { glob } from "tinyglobby";
import { requirePrograms } from "./programs";

export type Settings = Record<string, unknown>;

const QUIET_SETTINGS: Settings = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  // A hover covers the row that a test clicks next.
  "workbench.hover.delay": 600_000,
  // So does the copy of a definition that sticks to the editor's top.
  "editor.stickyScroll.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
};

export class CodeServer {
  private stopProcess: (() => Promise<void>) | undefined;

  constructor(private readonly home: string) {}

  async installExtension(vsix: string): Promise<void> {
    const { node, args, env } = this.command("--install-extension", vsix);
    await promisify(execFile)(node, args, { env });
  }

  /** A file of the installed extension. */
  async installedFile(path: string): Promise<string> {
    const extensions = join(this.home, "extensions");
    const name = (await readdir(extensions)).find((entry) => entry.startsWith("context-budget."));
    if (!name) throw new Error("The extension is not installed.");
    return join(extensions, name, path);
  }

  /** The end of the server's log, of each extension host's and of ours. */
  async logs(): Promise<string[]> {
    const paths = await glob("data/logs/**/{remoteagent,remoteexthost,Context Budget}.log", {
      cwd: this.home,
    });
    const endOf = async (path: string) => (await readFile(join(this.home, path), "utf8")).slice(-1500);
    return Promise.all(paths.map(async (path) => `${path}:\n${await endOf(path)}`));
  }

  /** A running editor notices changes to the Machine settings, but not to the User's. */
  async writeSettings(scope: "User" | "Machine", settings: Settings): Promise<void> {
    const folder = join(this.home, "data", scope);
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, "settings.json"), JSON.stringify(settings));
  }

  /** Resolves to the address that it listens on. */
  async start({
    trusted = true,
    settings = {},
  }: { trusted?: boolean; settings?: Settings } = {}): Promise<string> {
    await this.writeSettings("User", { ...QUIET_SETTINGS, ...settings });
    await this.writeSettings("Machine", {});
    const { node, args, env } = this.command(
      ...["--bind-addr", "127.0.0.1:0", "--auth", "none"],
      ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
      ...(trusted ? ["--disable-workspace-trust"] : []),
    );
    const server = spawn(node, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const exited = once(server, "exit");
    const killGroup = (): void => {
      if (server.pid && server.exitCode === null && server.signalCode === null)
        process.kill(-server.pid, "SIGKILL");
    };
    process.once("exit", killGroup);
    this.stopProcess = async () => {
      process.off("exit", killGroup);
      killGroup();
      await exited;
    };

    return new Promise((resolve, reject) => {
      let output = "";
      const read = (chunk: Buffer): void => {
        output += chunk.toString();
        const address = /listening on (http:\/\/[\d.:]+)\//.exec(output)?.[1];
        if (address) resolve(address);
      };
      server.stdout.on("data", read);
      server.stderr.on("data", read);
      exited.then(() => reject(new Error(`code-server ended before it listened:\n${output}`)), reject);
    });
  }

  async stop(): Promise<void> {
    await this.stopProcess?.();
    this.stopProcess = undefined;
  }

  private command(...args: string[]): { node: string; args: string[]; env: NodeJS.ProcessEnv } {
    const [node, entry] = requirePrograms().codeServer;
    const folders = [
      "--user-data-dir",
      join(this.home, "data"),
      "--extensions-dir",
      join(this.home, "extensions"),
    ];
    return {
      node,
      args: [entry, ...folders, ...args],
      env: {
        PATH: process.env.PATH,
        HOME: this.home,
        EXTENSIONS_GALLERY: "{}",
        NODE_COMPILE_CACHE: join(node, "../../compiled"),
      },
    };
  }
}
