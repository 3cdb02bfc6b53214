// The picture of the comparison: the page that the tutorial ends on.
import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../test/editor/harness/browser";
import { PROJECT_ROOT } from "../test/editor/harness/vsix";

const CLI = join(PROJECT_ROOT, "dist/cli.js");
const STEPS = [
  [CLI, "example", "."],
  [CLI, "fix", "tools.mjs", "--all", "--write"],
  ["main.mjs", "--out", "fixed.json"],
  [CLI, "compare", "transcript.json", "fixed.json", "--html", "page.html"],
];

export async function* comparisonPictures(): AsyncGenerator<[theme: string, png: Uint8Array]> {
  const home = await mkdtemp(join(tmpdir(), "context-budget-"));
  const browser = await launchBrowser();
  try {
    for (const args of STEPS)
      execFileSync(process.execPath, args, { cwd: home, env: { HOME: home, TMPDIR: home }, stdio: "pipe" });
    for (const colorScheme of ["dark", "light"] as const) {
      const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, colorScheme });
      await page.goto(pathToFileURL(join(home, "page.html")).href);
      await page.locator("[data-drawn]").waitFor();
      yield [colorScheme, await page.screenshot()];
    }
  } finally {
    await browser.close();
    await rm(home, { recursive: true, force: true });
  }
}
