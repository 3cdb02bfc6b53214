#!/usr/bin/env -S node --import tsx
// Stands in for VS Code's executable, so that @vscode/test-electron can run a test module in code-server.
import { parseArgs } from "node:util";
import { launchBrowser } from "./browser";
import { CodeServer } from "./code-server";

const TIMEOUT_MS = 240_000;

async function runTestModule(): Promise<void> {
  const { values, positionals } = parseArgs({ strict: false });
  const server = new CodeServer(String(values["user-data-dir"]));
  const browser = await launchBrowser();
  try {
    const url = new URL(await server.start());
    const remote = (option: string) => [
      option,
      `vscode-remote://${url.host}${encodeURI(String(values[option]))}`,
    ];
    url.searchParams.set("folder", positionals[0]);
    url.searchParams.set(
      "payload",
      JSON.stringify(["extensionDevelopmentPath", "extensionTestsPath"].map(remote)),
    );

    const page = await browser.newPage();
    await page.exposeFunction("codeAutomationLog", (level: string, args: unknown[]) => {
      if (level === "error") console.error(...args);
    });
    process.exitCode = await new Promise<number>((resolve, reject) => {
      setTimeout(() => reject(new Error("The test module did not finish.")), TIMEOUT_MS).unref();
      page
        .exposeFunction("codeAutomationExit", resolve)
        .then(() => page.goto(url.href))
        .catch(reject);
    });
  } finally {
    await browser.close();
    await server.stop();
  }
}

void runTestModule();
