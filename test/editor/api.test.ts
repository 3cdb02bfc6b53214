import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { downloadAndUnzipVSCode, runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { canRunCodeServer } from "./harness/programs";
import { PROJECT_ROOT } from "./harness/vsix";

/** Undefined when this machine can have no editor. */
async function editorExecutable() {
  const wantsDesktop = process.env.TEST_EDITOR === "desktop";
  if (!wantsDesktop && canRunCodeServer()) return join(__dirname, "harness/code-server-launcher.ts");
  return downloadAndUnzipVSCode().catch((error) => {
    if (wantsDesktop) throw error;
  });
}

test("the extension keeps its contract inside the extension host", async ({ skip }) => {
  const vscodeExecutablePath = await editorExecutable();
  skip(!vscodeExecutablePath, "Neither code-server nor desktop VS Code can be had on this machine.");

  const scratch = await mkdtemp(join(tmpdir(), "context-budget-api-"));
  onTestFinished(() => rm(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const folder = join(scratch, "workspace");
  await mkdir(folder);
  const extensionTestsPath = join(scratch, "api-checks.js");
  await build({
    entryPoints: [join(__dirname, "api-checks.ts")],
    outfile: extensionTestsPath,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });

  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: PROJECT_ROOT,
    extensionTestsPath,
    extensionTestsEnv: { CONTEXT_BUDGET_INDEX: "off" },
    launchArgs: [
      folder,
      `--user-data-dir=${join(scratch, "data")}`,
      `--extensions-dir=${join(scratch, "extensions")}`,
    ],
  });
  expect(existsSync(join(folder, "passed"))).toBe(true);
});
