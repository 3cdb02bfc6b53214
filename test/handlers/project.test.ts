import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { follow } from "../../src/handlers/project/follow";
import { asCall } from "../../src/handlers/syntax/expressions";
import { writeProject } from "./parse";

/** Where the argument of the first file's `use(…)` leads. */
async function leadsTo(files) {
  const { root, open } = writeProject(files);
  return placeOf(root, await open(Object.keys(files)[0]));
}

function placeOf(root, file) {
  const call = file
    .nodesOfType("call", "call_expression")
    .map(asCall)
    .find(({ name }) => name === "use");
  const node = follow(call.args[0]);
  return `${relative(root, node.file.path).replaceAll("\\", "/")}: ${node.text}`;
}

const VALUE = "export const limit = 7;";

test.each([
  [
    "a .js name for a .ts file",
    { "a.ts": 'import { limit } from "./b.js"; use(limit);', "b.ts": VALUE },
    "b.ts",
  ],
  [
    "re-exports, renamed and starred",
    {
      "a.ts": 'import * as all from "./lib"; use(all.most);',
      "lib/index.ts": 'export * from "./none"; export * from "./names";',
      "lib/none.ts": "const most = 1;",
      "lib/names.ts": 'export { limit as most } from "./b";',
      "lib/b.ts": VALUE,
    },
    "lib/b.ts",
  ],
  [
    "an inherited tsconfig path",
    {
      "app/a.ts": 'import { limit } from "@/b"; use(limit);',
      "app/tsconfig.json": '\ufeff{ // ours\n"extends": ["@not/installed", "../base.json"], }',
      "base.json": '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }',
      "lib/b.ts": VALUE,
    },
    "lib/b.ts",
  ],
  [
    "a relative import beside a broken tsconfig",
    { "a.ts": 'import { limit } from "./b"; use(limit);', "tsconfig.json": "{", "b.ts": VALUE },
    "b.ts",
  ],
  [
    "a workspace that is neither installed nor built",
    {
      "apps/web/a.ts": 'import { limit } from "@shop/core/limits"; use(limit);',
      "packages/core/package.json": '{ "name": "@shop/core", "exports": { "./limits": "./dist/limits.js" } }',
      "packages/core/src/limits.ts": VALUE,
    },
    "packages/core/src/limits.ts",
  ],
  [
    "CommonJS",
    {
      "a.cjs": 'const { limit } = require("./b.cjs"); use(limit);',
      "b.cjs": "module.exports = { limit: 7 };",
    },
    "b.cjs",
  ],
  [
    "a default export with a spread",
    {
      "a.ts": 'import spec from "./c"; use(spec.limit);',
      "c.ts": 'import { base } from "./b"; export default { ...base, name: "x" };',
      "b.ts": "export const base = { limit: 7 };",
    },
    "b.ts",
  ],
  [
    "a field of a base class, through a constructor's parameter",
    {
      "a.ts":
        'import { Api } from "./c"; class T { constructor(private api: Api) {} run() { use(this.api.limit); } }',
      "c.ts": 'import { Base } from "./b"; export class Api extends Base<string> {}',
      "b.ts": "export class Base<T> { limit = 7; }",
    },
    "b.ts",
  ],
  [
    "what a factory returns",
    {
      "a.ts": 'import { connect } from "./b"; const api = await connect(); use(api.limit);',
      "b.ts": "class Api { limit = 7 } export async function connect(): Promise<Api> { return pool.take(); }",
    },
    "b.ts",
  ],
  [
    "a src layout, through __init__.py",
    {
      "scripts/a.py": "from shop import LIMIT\nuse(LIMIT)",
      "lib/pyproject.toml": "",
      "lib/src/shop/__init__.py": "from .b import *",
      "lib/src/shop/b.py": "LIMIT = 7",
    },
    "lib/src/shop/b.py",
  ],
  [
    "a relative module",
    { "p/t/a.py": "from .. import b\nuse(b.LIMIT)", "p/__init__.py": "", "p/b.py": "LIMIT = 7" },
    "p/b.py",
  ],
  ["a namespace package", { "a.py": "import p.b\nuse(p.b.LIMIT)", "p/b.py": "LIMIT = 7" }, "p/b.py"],
  [
    "an annotated parameter",
    {
      "a.py": 'from b import Api\ndef run(api: "Api"):\n    use(api.limit)',
      "b.py": "class Api:\n    limit = 7",
    },
    "b.py",
  ],
])("it follows %s", async (_, files, path) => {
  expect(await leadsTo(files)).toBe(`${path}: 7`);
});

test.each([
  [
    "a package's own json.py",
    { "p/a.py": "from json import LIMIT\nuse(LIMIT)", "p/__init__.py": "", "p/json.py": "LIMIT = 7" },
  ],
  [
    "other people's code",
    {
      "a.ts": 'import { LIMIT } from "m"; use(LIMIT);',
      "node_modules/m/index.js": "export const LIMIT = 7;",
    },
  ],
  [
    "a circle",
    {
      "a.ts": 'import { LIMIT } from "./b"; use(LIMIT);',
      "b.ts": 'export * from "./c";',
      "c.ts": 'export * from "./b";',
    },
  ],
])("it does not follow %s", async (_, files) => {
  expect(await leadsTo(files)).toBe(`${Object.keys(files)[0]}: LIMIT`);
});

test("it sees a change to an imported file at the next question", async () => {
  const { root, open } = writeProject({ "a.ts": 'import { limit } from "./b"; use(limit);', "b.ts": VALUE });
  expect(placeOf(root, await open("a.ts"))).toBe("b.ts: 7");
  writeFileSync(join(root, "b.ts"), "export const limit = 8;");
  expect(placeOf(root, await open("a.ts"))).toBe("b.ts: 8");
});

test("what was followed under other texts is forgotten with them", async () => {
  const { root, open } = writeProject({ "a.ts": 'import { limit } from "./b"; use(limit);', "b.ts": VALUE });
  const file = await open("a.ts");
  const draft = new Map([[join(root, "b.ts"), "export const limit = 8;"]]);
  expect(placeOf(root, file)).toBe("b.ts: 7");
  expect(file.project.withTexts(draft, () => placeOf(root, file))).toBe("b.ts: 8");
  expect(placeOf(root, file)).toBe("b.ts: 7");
});

test("it finds a file's importers, and not those of a file with the same name", async () => {
  const { root, open } = writeProject({
    "lib/api.ts": VALUE,
    "lib/index.ts": 'export * from "./api";',
    "app/lazy.ts": 'await import("../lib/api.js");',
    "app/main.ts": 'import {\n  limit,\n} from "../lib/api";',
    "app/other.ts": 'import { limit } from "./api";',
    "app/api.ts": VALUE,
  });
  const file = await open("lib/api.ts");
  expect(file.project.importersOf(file).map(({ path }) => path)).toEqual(
    ["app/lazy.ts", "app/main.ts", "lib/index.ts"].map((path) => join(root, path)),
  );
});
