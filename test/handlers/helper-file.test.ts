import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ESLint } from "eslint";
import { check, format } from "prettier";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { headerFor, isEdited } from "../../src/handlers/helper/header";
import { RUNTIME } from "../runtime/helpers";
import { cli } from "../support/cli";
import { scratchFolder } from "../support/transcripts";
import { fixesOf, mcp, paged, python, typescript } from "./tools";

const EXTENSIONS = ["ts", "mjs", "cjs", "py"];
const today = (extension) => readFileSync(join(RUNTIME, `paging.${extension}`), "utf8");
const released = (extension) =>
  readFileSync(join(import.meta.dirname, `released/paging.${extension}.txt`), "utf8");
const TOOL = typescript("return readFile(path);")[1];
const REQUIRED = TOOL.replace(/import (.*) from (".*");/g, "const $1 = require($2);").replace("export ", "");
const PYTHON_TOOL = python("return open(path).read()")[1];
const json = JSON.stringify;
const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

/** Where the fix writes its helper, if it does, and what it imports. */
async function placeOf(name, project, text = name.endsWith(".py") ? PYTHON_TOOL : TOOL) {
  const fix = await paged([name, text], { project });
  const { helper } = fix.rewrite;
  const path = helper && relative(fix.path.slice(0, -name.length), helper.path).replaceAll("\\", "/");
  return [path, /[\w./@-]*paging[\w.]*/.exec(fix.text)[0]];
}

describe("where the helper goes", () => {
  const tsconfig = (config) => ({ "package.json": "{}", "tsconfig.json": json(config) });
  const manifest = (fields) => ({ "package.json": json(fields) });

  test.for([
    ["with no package", "a/b/t.ts", {}, "a/b/paging.ts", "./paging"],
    ["in src", "src/a/b/t.ts", manifest({}), "src/paging.ts", "../../paging"],
    ["at the root", "a/t.mjs", manifest({}), "paging.mjs", "../paging.mjs"],
    [
      "in a workspace's package",
      "p/a/t.ts",
      { ...manifest({}), "p/package.json": "{}" },
      "p/paging.ts",
      "../paging",
    ],
    ["within include", "app/a/t.ts", tsconfig({ include: ["app"] }), "app/paging.ts", "../paging"],
    [
      "within rootDir",
      "app/a/t.ts",
      tsconfig({ compilerOptions: { rootDir: "app" } }),
      "app/paging.ts",
      "../paging",
    ],
    [
      "without moving the output",
      "src/a/t.ts",
      tsconfig({ compilerOptions: { outDir: "o" } }),
      "src/a/paging.ts",
      "./paging",
    ],
    [
      "at the output's root",
      "src/a/t.ts",
      { ...tsconfig({ compilerOptions: { outDir: "o" } }), "src/b/u.ts": "" },
      "src/paging.ts",
      "../paging",
    ],
    [
      "within the build's own settings",
      "app/a/t.ts",
      {
        ...tsconfig({}),
        "tsconfig.build.json": '{"extends": "./base", /* … */}',
        "base.json": json({ include: ["app/a"] }),
      },
      "app/a/paging.ts",
      "./paging",
    ],
    [
      "among the published files",
      "lib/a/t.mjs",
      manifest({ files: ["lib/**/*.mjs"] }),
      "lib/paging.mjs",
      "../paging.mjs",
    ],
    [
      "among the published output",
      "src/a/b/t.ts",
      manifest({ files: ["dist/a"] }),
      "src/a/paging.ts",
      "../paging",
    ],
    ["once", "src/a/t.ts", { ...manifest({}), "src/paging.ts": today("ts") }, null, "../paging"],
    [
      "once for .js and .mjs",
      "a/t.js",
      { ...manifest({ type: "module" }), "paging.mjs": today("mjs") },
      null,
      "../paging.mjs",
    ],
    [
      "apart from a CommonJS one",
      "a/t.js",
      { ...manifest({}), "paging.js": today("cjs") },
      "tool_paging.js",
      "../tool_paging.js",
    ],
  ])("%s", async ([, name, project, ...expected]) => {
    expect(await placeOf(name, project)).toEqual(expected);
  });

  test("a CommonJS file does not require an ES module", async () => {
    const project = { ...manifest({ type: "module" }), "paging.js": today("mjs") };
    expect(await placeOf("a/t.cjs", project, REQUIRED)).toEqual(["tool_paging.cjs", "../tool_paging.cjs"]);
  });

  const depends = manifest({ dependencies: { "context-budget": "file:x.tgz" } });
  test.for([
    ["t.ts", depends, null, "context-budget/paging"],
    ["t.ts", manifest({ devDependencies: { "context-budget": "*" } }), "paging.ts", "./paging"],
    ["t.ts", { ...depends, "node_modules/context-budget/package.json": "{}" }, "paging.ts", "./paging"],
    [
      "t.py",
      { "pyproject.toml": '[project]\ndependencies = ["a[b]", "Context_Budget_Paging @ file:x"]' },
      null,
      "context_budget_paging",
    ],
    ["t.py", { "requirements.txt": "mcp\r\ncontext-budget-paging>=2\r\n" }, null, "context_budget_paging"],
    [
      "t.py",
      { "pyproject.toml": '[dependency-groups]\ndev = ["context-budget-paging"]' },
      "paging.py",
      "paging",
    ],
  ])("%s in %j", async ([name, project, ...expected]) => {
    expect(await placeOf(name, project)).toEqual(expected);
  });
});

describe("a generated helper", () => {
  test.each(["ts", "mjs", "cjs"])("paging.%s is passed over by ESLint and Prettier", async (extension) => {
    const filepath = `paging.${extension}`;
    expect(
      await check(today(extension), { filepath, singleQuote: true, useTabs: true, printWidth: 60 }),
    ).toBe(true);
    if (extension === "ts") return;
    const eslint = new ESLint({
      overrideConfigFile: true,
      overrideConfig: { rules: { "no-ternary": "error" } },
    });
    expect((await eslint.lintText(today(extension), { filePath: filepath }))[0].messages).toEqual([]);
  });

  test("gives a JavaScript caller its types", () => {
    const use = `/** @type {string} */
      const page = paging.paginate(paging.readPage("a"), "read", { guide: true, family: "claude" });
      // @ts-expect-error
      paging.paginate(page, "read", { guide: "yes" });
      // @ts-expect-error
      paging.paginateList([1], "read").toUpperCase();
      // @ts-expect-error
      paging.createPager({ store: 1 });`;
    const folder = scratchFolder({
      "paging.mjs": today("mjs"),
      "paging.cjs": today("cjs"),
      "a.mjs": `import * as paging from "./paging.mjs";\n${use}`,
      "b.cjs": `const paging = require("./paging.cjs");\n${use}`,
    });
    const options = {
      strict: true,
      checkJs: true,
      allowJs: true,
      noEmit: true,
      types: [],
      lib: ["lib.es2020.d.ts"],
    };
    const program = ts.createProgram([join(folder, "a.mjs"), join(folder, "b.cjs")], {
      ...options,
      module: ts.ModuleKind.Node16,
    });
    expect(ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText)).toEqual([]);
  });

  describe.each([released, today])("%#", (helper) => {
    test.each(EXTENSIONS)(
      "paging.%s is edited only by a change to its code or its words",
      async (extension) => {
        const text = helper(extension);
        const style = {
          filepath: `a.${extension}`,
          semi: false,
          singleQuote: true,
          arrowParens: "avoid",
          printWidth: 70,
          trailingComma: "none",
          quoteProps: "consistent",
        };
        const formatted = extension === "py" ? text.replaceAll("    ", "\t") : await format(text, style);
        expect([text, `\ufeff${text.replaceAll("\n", "\r\n")}`, formatted].map(isEdited)).toEqual([
          false,
          false,
          false,
        ]);
        const edits = [
          text.replace("500", "501"),
          text.replace("Otherwise omit", "Else omit"),
          `${text}// Mine.\n`,
        ];
        expect(edits.map(isEdited)).toEqual([true, true, true]);
      },
    );
  });
});

describe("a released helper", () => {
  const project = { "paging.ts": released("ts"), "paging.py": released("py") };

  test("gets the released form of call, and a note", async () => {
    const fix = await paged(["t.ts", TOOL], { project, pageTokens: 500 });
    expect(fix.text).toContain('paginate(readFile(path), "read", 500)');
    expect(fix.rewrite).toMatchObject({ helper: null, notes: [expect.stringContaining("out of date")] });
    expect((await paged(["t.py", PYTHON_TOOL], { project })).text).toContain('.read(), "read")');
  });

  test("is found behind an alias", async () => {
    const paths = { "tsconfig.json": json({ compilerOptions: { paths: { "@/*": ["./*"] } } }) };
    const fix = await paged(["a/t.ts", `import { readPage } from "@/paging";\n${TOOL}`], {
      project: { ...project, ...paths },
    });
    expect(fix.text).toContain('paginate(readFile(path), "read")');
  });

  test.for([
    ["the end", python("return open(path).read()[-3000:]")],
    ["structuredContent", mcp("{ content: [], structuredContent: { rows } }")],
    ["structuredContent", mcp("toResult(rows)")],
  ])("declines what would lose %s", async ([lost, tool]) => {
    for (const { reason } of await fixesOf(tool, { project }))
      expect(reason).toMatch(new RegExp(`not a list|${lost}.*--update-helper`));
  });
});

describe("fix --update-helper", () => {
  const CALLER =
    'import { paginate } from "./paging.js";\n\npaginate(a, "x");\npaginate(a, "x", 500);\npaginate(a, "x", own);\n';
  const PYTHON_CALLER = 'from .paging import paginate_list as pages\n\npages(a, "x", tokens=500)\n';
  const PROJECT = {
    "paging.ts": released("ts").replaceAll("\n", "\r\n"),
    "a.ts": CALLER,
    "t.ts": TOOL.replace("readFile(path)", '"ok"'),
    "paging.py": released("py"),
    "b.py": PYTHON_CALLER,
  };

  test("handlers and check name each helper once, and check still passes", () => {
    const folder = scratchFolder(PROJECT);
    for (const command of ["handlers", "check"]) {
      const { status, stdout } = cli(folder, command, ".");
      expect([status, stdout.match(/outdated-helper.*structuredContent.*--update-helper/g).length]).toEqual([
        0, 2,
      ]);
    }
    expect(JSON.parse(cli(folder, "handlers", "a.ts", "--json").stdout).findings).toMatchObject([
      { rule: "outdated-helper", place: { file: "a.ts", line: 1 } },
    ]);
  });

  test("previews, then replaces the helpers and gives their calls the guide", () => {
    const folder = scratchFolder(PROJECT);
    expect(cli(folder, "fix", ".", "--update-helper").stdout).toContain(
      '+paginate(a, "x", { guide: true });',
    );
    expect(filesIn(folder)).toEqual(PROJECT);
    expect(cli(folder, "fix", "a.ts", "b.py", "--update-helper", "--write").status).toBe(0);
    expect(filesIn(folder)).toEqual({
      ...PROJECT,
      "paging.ts": today("ts").replaceAll("\n", "\r\n"),
      "paging.py": today("py"),
      "a.ts": CALLER.replace('"x")', '"x", { guide: true })').replace("500", "{ guide: true, tokens: 500 }"),
      "b.py": PYTHON_CALLER.replace("500", "500, guide=True"),
    });
    expect(cli(folder, "fix", ".", "--update-helper").stderr).toBe("No helper is out of date.\n");
  });

  test("leaves an edited helper and its calls, and says so", () => {
    const files = { "paging.ts": released("ts").replace("500", "50"), "a.ts": CALLER };
    const folder = scratchFolder(files);
    const { status, stderr } = cli(folder, "fix", ".", "--update-helper", "--write");
    expect([status, filesIn(folder)]).toEqual([2, files]);
    expect(stderr).toContain("paging.ts: It has been edited");
  });

  test("knows another generated helper by its checksum, and never goes back a version", () => {
    const body = "export const paginate = 1;\n";
    const older = headerFor("//", body) + body;
    const newer = older.replace(/version \d+/, "version 99");
    const folder = scratchFolder({ "paging.mjs": older, "tool_paging.mjs": newer });
    expect(cli(folder, "fix", ".", "--update-helper", "--write").status).toBe(0);
    expect(filesIn(folder)).toEqual({ "paging.mjs": today("mjs"), "tool_paging.mjs": newer });
  });
});
