import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../editor/harness/browser";
import { canRunCodeServer, requirePrograms } from "../editor/harness/programs";
import { Workbench } from "../editor/harness/workbench";
import { copyWorkTree, environmentWithHome, EXAMPLE, exampleTotals, run, scratchFolders } from "./scratch";

describe.skipIf(process.platform === "win32")("npm start on a fresh clone", () => {
  const folder = scratchFolders();
  const USER_FILE = "my run [1].log";
  const PROJECT_FILES = [".context-budget.json", USER_FILE];
  let clone;
  let project;
  let baseEnv;

  beforeAll(() => {
    clone = copyWorkTree(folder("clone"));
    project = folder("project");
    copyFileSync(EXAMPLE, join(project, USER_FILE));
    writeFileSync(join(project, ".context-budget.json"), '{"toolResult": 5000}');
    baseEnv = environmentWithHome(folder("home"));
  });

  /** Options for a machine whose only editors are these shell scripts. */
  function machine(name, editors = {}) {
    const bin = folder(`${name}/bin`);
    for (const program of ["node", "npm", "sh", "dirname", "readlink", "uname"]) {
      symlinkSync(execFileSync("which", [program]).toString().trim(), join(bin, program));
    }
    for (const [editor, script] of Object.entries(editors)) {
      writeFileSync(join(bin, editor), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    }
    const folders = { HOME: folder(`${name}/home`), TMPDIR: folder(`${name}/tmp`) };
    return { cwd: project, env: { ...baseEnv, ...folders, PATH: bin, VSCODE_IPC_HOOK_CLI: undefined } };
  }
  const npmStart = (...args) => ["start", "--prefix", clone, "--", ...args];
  const pagesIn = (tmp) =>
    readdirSync(tmp, { recursive: true })
      .map((name) => join(tmp, name))
      .filter((path) => path.endsWith(".html"));

  test("with no editor, installs, builds, prints the example's report and says where its page is", async () => {
    const options = machine("bare");
    const { stdout, stderr } = await run("npm", npmStart(), options);

    const [page] = pagesIn(options.env.TMPDIR);
    expect(stdout).toContain("20 turns");
    expect(stdout + stderr).toContain(page);
    expect(readFileSync(page, "utf8")).toContain(String(exampleTotals.at(-1)));
  });

  test("prefers code, and gives it the extension and the user's file as a chart", async () => {
    const options = machine("desktop", {
      code: 'printf "%s\\n" "$@" > "$HOME/args"',
      "code-server": "exit 1",
    });
    const { stdout, stderr } = await run("npm", npmStart(USER_FILE), options);

    const args = readFileSync(join(options.env.HOME, "args"), "utf8").split("\n");
    const extension = args.find((arg) => arg.startsWith("--extensionDevelopmentPath=")).split("=")[1];
    expect(existsSync(join(extension, "dist/extension.js"))).toBe(true);
    expect(args).toContain(join(project, USER_FILE));
    const workspace = JSON.parse(
      readFileSync(
        args.find((arg) => arg.endsWith(".code-workspace")),
        "utf8",
      ),
    );
    expect(workspace.settings["workbench.editorAssociations"]).toEqual({
      "my run ?1?.log": "contextBudget.transcript",
    });
    expect(readdirSync(workspace.folders[0].path)).toEqual([".context-budget.json"]);
    expect(workspace.folders[0].path).toContain(options.env.TMPDIR);
    expect(stdout).not.toContain("code-server");
    expect(stderr, "a second start installs nothing").not.toMatch(/added \d+ packages/);
    expect(readdirSync(project).sort()).toEqual(PROJECT_FILES);
  });

  test("prints the report when the editors do not start", async () => {
    const options = machine("broken", { code: "exit 1", "code-server": "echo no licence; exit 1" });
    const { stdout } = await run("npm", npmStart(USER_FILE), options);

    expect(stdout).toMatch(/VS Code did not start[^]*no licence\ncode-server did not start[^]*20 turns/);
    expect(readdirSync(project).sort()).toEqual(PROJECT_FILES);
  });

  test("names a missing file, and opens no editor", async () => {
    const options = machine("missing", { code: ': > "$HOME/opened"' });

    await expect(run("npm", npmStart("nothing.json"), options)).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`There is no file at ${join(project, "nothing.json")}`),
    });
    expect(existsSync(join(options.env.HOME, "opened"))).toBe(false);
  });

  test.runIf(canRunCodeServer())(
    "in code-server, shows the chart on loopback, and cleans up on Ctrl+C",
    async () => {
      const options = machine("server");
      // conda-forge's own launcher, behind the Node that runs npm.
      options.env.PATH += `:${dirname(requirePrograms().codeServer[0])}`;
      const start = spawn("npm", npmStart(USER_FILE), { ...options, detached: true });
      const closed = once(start, "close");
      const pressCtrlC = async () => {
        if (start.exitCode === null && start.signalCode === null) process.kill(-start.pid, "SIGINT");
        await closed;
      };
      onTestFinished(pressCtrlC);
      let output = "";
      for (const stream of [start.stdout, start.stderr]) stream.on("data", (chunk) => (output += chunk));
      await expect.poll(() => output, { timeout: 120_000 }).toMatch(/is at http:\/\/127\.0\.0\.1:\d+\/\n/);
      const url = /is at (\S+)/.exec(output)[1];

      const browser = await launchBrowser();
      onTestFinished(() => browser.close());
      const workbench = new Workbench(await browser.newPage());
      workbench.page.setDefaultTimeout(90_000);
      await workbench.page.goto(url);
      await workbench.drawnChart();
      expect(await workbench.tabs.allInnerTexts()).toEqual([expect.stringContaining(USER_FILE)]);

      await pressCtrlC();
      await expect(fetch(url)).rejects.toThrow();
      expect(readdirSync(options.env.TMPDIR).filter((name) => name.startsWith("context-budget"))).toEqual([]);
      expect(readdirSync(options.env.HOME)).toEqual([]);
      expect(readdirSync(project).sort()).toEqual(PROJECT_FILES);
    },
  );
});
