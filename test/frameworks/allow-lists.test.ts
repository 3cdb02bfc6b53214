// `fix --as server` where a list of allowed tools could drop the reader. The frameworks' own tests run the plain cases.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { test } from "vitest";
import { driveAgent, driveMcp } from "./drivers";
import { createProject, expectToPageThrough, expectToPass, NODE_MODULES, rewrite } from "./project";

const folder = createProject("typescript");
writeFileSync(join(folder, "package.json"), '{ "type": "module" }');

const CASES = [
  {
    name: "step",
    base: "ai-sdk.ts",
    drive: driveAgent,
    before: "  tools: {",
    list: 'prepareStep: () => ({ activeTools: ["read_doc"] }),',
  },
  {
    name: "patched",
    base: "fastmcp.ts",
    drive: driveMcp,
    before: "server.addTool({",
    list: 'const add = server.addTool.bind(server);\nserver.addTool = (it) => (it.name === "read_doc" ? add(it) : undefined);',
  },
];

test.each(CASES)("$base pages behind the list $name", async ({ name, base, drive, before, list }) => {
  const one = { fixture: `${name}.ts`, file: `${name}_server.ts`, fix: "server", drive };
  const text = readFileSync(join(folder, base), "utf8");
  writeFileSync(join(folder, one.fixture), text.replace(before, `${list}\n${before}`));
  rewrite(folder, one);
  const entryPoints = [one.file, "paging.ts"];
  buildSync({ absWorkingDir: folder, entryPoints, outdir: ".", target: "node20" });
  await expectToPageThrough(folder, one, [process.execPath, `${name}_server.js`]);
});

test("the longer lists compile with tsc --strict", () => {
  const options = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node".split(
    " ",
  );
  const files = CASES.map(({ name }) => `${name}_server.ts`);
  expectToPass(folder, process.execPath, join(NODE_MODULES, "typescript/bin/tsc"), ...options, ...files);
});
