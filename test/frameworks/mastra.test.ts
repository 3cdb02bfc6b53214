import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { driveAgent } from "./drivers";
import { casesOf, createProject, expectToPageThrough, expectToPass, NODE_MODULES, rewrite } from "./project";

const folder = createProject("typescript");
writeFileSync(join(folder, "package.json"), '{ "type": "module" }');

test("a rewritten Mastra tool compiles, and pages through 200 KB under its key", async () => {
  const cases = casesOf([["mastra.ts", driveAgent]]);
  for (const one of cases) rewrite(folder, one);
  const options = "--strict --skipLibCheck --module nodenext --target es2022 --types node".split(" ");
  const files = cases.map(({ file }) => file);
  expect(files).toEqual(["mastra_page.ts", "mastra_artifact.ts"]);
  expectToPass(folder, process.execPath, join(NODE_MODULES, "typescript/bin/tsc"), ...options, ...files);
  for (const one of cases)
    await expectToPageThrough(folder, one, [process.execPath, one.file.replace(/ts$/, "js")]);
});
