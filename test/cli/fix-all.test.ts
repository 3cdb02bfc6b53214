// Synthetic projects.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADDED_TOKENS } from "../../src/cli/fix-batch";
import { shapeOf } from "../../src/importers/builder/shape";
import { PAGE_REF, READ_PAGE } from "../../src/runtime/constants";
import { cautiousEstimate } from "../../src/tokens/estimate";
import { cli, CLI } from "../support/cli";
import { scratchFolder } from "../support/transcripts";

const tool = (name, body = "return open(path).read()") =>
  `\n\n@mcp.tool()\ndef ${name}(path: str) -> str:\n    ${body}\n`;
const SHARED = "from app.server import mcp\n";
const PROJECT = {
  "pyproject.toml": "",
  "app/__init__.py": "",
  "app/server.py": 'from fastmcp import FastMCP\n\nmcp = FastMCP("synthetic")\n',
  "app/files.py":
    SHARED + tool("read") + tool("peek", "return open(path).read()[:4000]") + tool("save", 'return "Saved"'),
  "app/more/logs.py": SHARED + tool("log") + tool("stream", "yield open(path).read()"),
};
const read = (folder, name) => readFileSync(join(folder, name), "utf8");
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".py"))
    .sort()
    .map((name) => [name, read(folder, name)]);
const pagedIn = (folder) =>
  JSON.parse(cli(folder, "handlers", ".", "--json").stdout).handlers.flatMap((it) =>
    it.paged ? it.tool : [],
  );

test("--all fixes what is flagged with one helper, and names the rest", () => {
  const folder = scratchFolder(PROJECT);
  const { status, stderr } = cli(folder, "fix", ".", "app/files.py", "--all", "--write");
  expect(status, stderr).toBe(0);
  expect(pagedIn(folder)).toEqual(["read", "peek", "log"]);
  expect(stderr.match(/^Created .*/gm)).toEqual(["Created app/paging.py"]);
  expect(stderr).toMatch(/^Not fixed: stream in app\/more\/logs.py: .* it is a generator/m);
  expect(stderr).toMatch(/in the memory[^]*stateless[^]*an estimated \d+ tokens, for page_ref in 3 tools/);
  expect(stderr).toContain("Fixed 3 of 4 flagged tools.");
  expect(cli(folder, "fix", ".", "--all").status).toBe(2);
  expect(cli(folder, "fix", "app/files.py", "--all")).toMatchObject({ status: 0, stdout: "" });
});

test("the tokens that definitions gain follow the helper's descriptions", () => {
  const size = (definition) => cautiousEstimate(shapeOf(JSON.stringify(definition)));
  const schema = { type: "object", properties: { page_ref: { type: "string" } }, required: ["page_ref"] };
  expect(ADDED_TOKENS).toEqual({
    "same-tool": size({ page_ref: { type: "string", description: PAGE_REF } }),
    reader: size({ name: "read_page", description: READ_PAGE, input_schema: schema }),
  });
});

test("a piped diff gives what --write does", () => {
  const [written, patched] = [scratchFolder(PROJECT), scratchFolder(PROJECT)];
  cli(written, "fix", ".", "--all", "--write");
  execFileSync("git", ["apply"], { cwd: patched, input: cli(patched, "fix", ".", "--all").stdout });
  expect(filesIn(patched)).toEqual(filesIn(written));
});

test.runIf(process.platform === "linux")("a terminal gets one line for the helper", () => {
  const folder = scratchFolder(PROJECT);
  const command = `"${process.execPath}" "${CLI}" fix app/files.py --tool read`;
  const env = { PATH: process.env.PATH, HOME: folder };
  const { stdout } = spawnSync("script", ["-qc", command, "/dev/null"], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  expect(stdout).toMatch(/\+ +return paginate\([^]*New file app\/paging.py: the paging helper, [\d,]+ lines/);
  expect(stdout).not.toContain("def paginate");
});

test("a later file sees the read_page that an earlier one has gained", () => {
  const folder = scratchFolder(PROJECT);
  cli(folder, "fix", ".", "--all", "--as", "artifact", "--write");
  expect(
    filesIn(folder)
      .filter(([, text]) => text.includes('name="read_page"'))
      .map(([name]) => name),
  ).toEqual(["app/files.py"]);
});

test("--tool repeats, for all of them or none", () => {
  const folder = scratchFolder(PROJECT);
  const before = filesIn(folder);
  expect(cli(folder, "fix", "app/more/logs.py", "--tool", "log", "--tool", "stream", "--write").status).toBe(
    2,
  );
  expect(filesIn(folder)).toEqual(before);
  expect(cli(folder, "fix", "app/files.py", "--tool", "peek", "--tool", "read", "--write").status).toBe(0);
  expect(pagedIn(folder)).toEqual(["read", "peek"]);
});

test("a function that both branches register is fixed once", () => {
  const folder = scratchFolder({
    "server.py": `${PROJECT["app/server.py"]}${tool("read").replace("@mcp.tool()\n", "")}
if STRICT:
    mcp.add_tool(read, description="One")
else:
    mcp.add_tool(read, description="Other")
`,
  });
  expect(cli(folder, "fix", ".", "--all", "--write").stderr).toContain("Fixed 1 of 1");
  expect(read(folder, "server.py").match(/paginate\(/g)).toHaveLength(1);
});

function copyOf(name) {
  const folder = scratchFolder({});
  cpSync(join(import.meta.dirname, "../frameworks/fixtures/cases", name), folder, { recursive: true });
  return folder;
}

test("imported-cut: the cut is replaced", () => {
  const folder = copyOf("imported-cut");
  expect(cli(folder, "fix", "tools.ts", "--tool", "get_log", "--write").stderr).toContain(
    "The cut was in logs.ts",
  );
  expect(read(folder, "logs.ts")).toContain('  return await readFile(path, "utf8");\n');
  expect(read(folder, "tools.ts")).toContain('paginate(await loadLog(path), "get_log"');
});

test("database-rows: a page has the type behind the alias", () => {
  const folder = copyOf("database-rows");
  expect(cli(folder, "fix", "s.py", "--tool", "run_sql", "--as", "page", "--write").status).toBe(0);
  expect(read(folder, "s.py")).toContain('return [types.TextContent(type="text", text=read_page(page_ref))]');
});

test("allow-list: the tool serves its own pages, since read_page would be dropped", () => {
  const folder = copyOf("allow-list");
  expect(cli(folder, "fix", "s.ts", "--all", "--as", "artifact").stderr).toContain("may drop read_page");
  expect(cli(folder, "fix", "s.ts", "--all", "--write").status).toBe(0);
  expect(read(folder, "s.ts")).toContain('"fetch_page", { guide: true }');
});

test("not-a-tool: nothing is listed", () => {
  expect(JSON.parse(cli(copyOf("not-a-tool"), "handlers", ".", "--json").stdout).handlers).toEqual([]);
});

test.each([
  ["from app.files import read as load\n\nsize = len(load('a'))", "app/report.py", ["peek", "log"]],
  ["from app import files\n\nsize = len(files.read('a'))", "app/report.py", ["peek", "log"]],
  ["from app.files import read\n\nassert read('a')", "tests/test_files.py", ["read", "peek", "log"]],
])("a tool that the product itself calls is left alone: %j in %s", (text, path, paged) => {
  const folder = scratchFolder({ ...PROJECT, [path]: text });
  const { stderr } = cli(folder, "fix", ".", "--all", "--write");
  expect(pagedIn(folder)).toEqual(paged);
  expect(stderr.includes("report.py:3 calls it too")).toBe(!paged.includes("read"));
});

test("five-styles: each style of tool is found, under its own name", () => {
  const folder = scratchFolder();
  cpSync("test/frameworks/fixtures/cases/five-styles", folder, { recursive: true });
  const { handlers } = JSON.parse(cli(folder, "handlers", ".", "--json").stdout);
  expect(handlers.map((it) => `${it.file} ${it.tool}`).sort()).toEqual([
    "design.ts get_design",
    "fallback-name.ts web_fetch",
    "klass.ts dump",
    "smol.py read_file",
    "wrapper.ts snapshot",
  ]);
});
