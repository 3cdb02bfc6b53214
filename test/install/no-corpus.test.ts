// CI has ../shared beside it, so only a copy elsewhere shows what a fresh clone would.
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { copyWorkTree, run, scratchFolders } from "./scratch";

/** These start editors or install packages, which takes minutes, so they are only collected. */
const SLOW = /^test\/(editor|frameworks|install)\//;

describe.skipIf(process.platform === "win32")("with no ../shared", () => {
  const folder = scratchFolders();
  const files = readdirSync("test", { recursive: true })
    .map((name) => join("test", name))
    .filter((path) => path.endsWith(".test.ts") && !path.includes("node_modules"))
    .filter((path) => resolve(path) !== import.meta.filename)
    .filter((path) => /corpus|\.\.[/", ]+shared/i.test(readFileSync(path, "utf8")));
  let cwd;

  beforeAll(() => {
    cwd = copyWorkTree(folder("clone"));
    for (const built of ["node_modules", "test/frameworks/node_modules", "dist"])
      symlinkSync(resolve(built), join(cwd, built));
    // The real one would install the frameworks again, through the link.
    writeFileSync(join(cwd, "vitest.config.mjs"), "export default { test: { testTimeout: 60_000 } };");
  });

  async function expectToPass(paths, ...flags) {
    const report = join(cwd, "report.json");
    const vitest = ["node_modules/vitest/vitest.mjs", "run", "--reporter=json", `--outputFile=${report}`];
    const { code = 0 } = await run(process.execPath, [...vitest, ...flags, ...paths], { cwd }).catch(
      (error) => error,
    );
    const { testResults } = JSON.parse(readFileSync(report, "utf8"));

    const failures = testResults
      .filter(({ status }) => status === "failed")
      .map(({ name, message, assertionResults }) => [
        name,
        message,
        ...assertionResults.flatMap((each) => each.failureMessages),
      ]);
    expect(failures).toEqual([]);
    expect([code, testResults.length]).toEqual([0, paths.length]);
  }

  test("the quick tests that use it pass or skip", () =>
    expectToPass(files.filter((path) => !SLOW.test(path))));

  test("the slow tests that use it are collected", () =>
    expectToPass(
      files.filter((path) => SLOW.test(path)),
      "--testNamePattern=^$",
    ));
});
