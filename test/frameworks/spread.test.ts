// Tools whose name, schema, code and cut are in files of their own: rewritten, type-checked and run.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { canRun } from "../editor/harness/programs";
import { cli } from "../support/cli";
import { driveMcp } from "./drivers";
import { createProject, expectToPageThrough, expectToPass, NODE_MODULES } from "./project";
import { pythonIn, requireEnvironments } from "./python-environments";

const FIXES = ["page", "artifact"];

function rewrite(folder, file, fix) {
  const { status, stderr } = cli(folder, "fix", file, "--tool", "read_doc", "--as", fix, "--write");
  expect(status, stderr).toBe(0);
}

describe.each([
  ["imported-parts", "server.ts"],
  ["typed-handler", "server.ts"],
  ["split-dispatch", "tools.ts"],
])("%s", (fixture, file) => {
  for (const fix of FIXES) {
    const folder = createProject(`spread/${fixture}`);

    test(`as ${fix}, it compiles and pages through 200 KB`, async () => {
      writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
      rewrite(folder, file, fix);
      const options = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node";
      const tsc = join(NODE_MODULES, "typescript/bin/tsc");
      expectToPass(folder, process.execPath, tsc, ...options.split(" "), "server.ts");
      const entryPoints = readdirSync(folder).filter((name) => name.endsWith(".ts"));
      buildSync({ absWorkingDir: folder, entryPoints, outdir: ".", target: "node20" });
      await expectToPageThrough(folder, { drive: driveMcp, fix }, [process.execPath, "server.js"]);
    });
  }
});

describe.runIf(canRun("the Python frameworks, which micromamba and uv install", requireEnvironments))(
  "a Python package",
  () => {
    for (const fix of FIXES) {
      const folder = createProject("spread/python");

      test(`as ${fix}, it passes mypy and pages through 200 KB`, async () => {
        const python = pythonIn("python-frameworks");
        rewrite(folder, "docs/tools.py", fix);
        expectToPass(folder, python, "-m", "mypy", "--strict", "docs");
        await expectToPageThrough(folder, { drive: driveMcp, fix }, [python, "-m", "docs.server"]);
      });
    }
  },
);
