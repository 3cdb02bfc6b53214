import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli";
import { scratchFolder } from "../support/transcripts";

const SERVER = 'from fastmcp import FastMCP\n\nmcp = FastMCP("synthetic")\n';
const tool = (name, body = "return open(path).read()") =>
  `\n@mcp.tool()\ndef ${name}(path: str) -> str:\n    ${body}\n`;
const GENERATOR = tool("stream", "yield open(path).read()");
const apart = (tools) =>
  scratchFolder({
    "pyproject.toml": "",
    "server.py": SERVER,
    "tools/read.py": `from server import mcp\n${tools}`,
  });
const ADVICE = "One line pages every tool: context-budget fix server.py --as server";

test("fixes a server once, after which only a tool's own cut is flagged", () => {
  const folder = scratchFolder({
    "server.py": SERVER + tool("read") + tool("peek", "return open(path).read()[:4000]"),
    ".context-budget.json": '{ "version": 1, "perTool": { "read": 500 } }',
  });
  const { status, stderr } = cli(
    folder,
    "fix",
    "server.py",
    "--as",
    "server",
    "--page-tokens",
    "900",
    "--write",
  );
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/\.cache\/context-budget\/results[^]*stateless[^]*replicas/);
  expect(readFileSync(join(folder, "server.py"), "utf8")).toContain(
    'mcp = bound_server(FastMCP("synthetic"), tokens=900, budgets={"read": 500})',
  );
  expect(JSON.parse(cli(folder, "handlers", "server.py", "--json").stdout).handlers).toMatchObject([
    { tool: "read", paged: true, findings: [] },
    { tool: "peek", paged: false, findings: [{ rule: "lossy-truncation" }] },
  ]);
  const again = cli(folder, "fix", "server.py", "--as", "server");
  expect([again.status, again.stderr]).toEqual([2, expect.stringContaining("pages every tool already")]);
});

test("names the file that creates the server", () => {
  const { status, stderr } = cli(apart(tool("read")), "fix", "tools/read.py", "--as", "server");
  expect([status, stderr]).toEqual([2, expect.stringContaining(ADVICE)]);
});

test("does not parse a file over the size limit in search of the server", () => {
  const folder = scratchFolder({
    "pyproject.toml": "",
    "server.py": SERVER,
    "tools/read.py": `from server import mcp\n${GENERATOR}`,
    "tools/bundle.py": `${SERVER}# ${"x".repeat(2_100_000)}\n`,
  });
  expect(cli(folder, "handlers", "tools").stdout).toContain(ADVICE);
});

test("is advised for many tools, or one that cannot be rewritten", () => {
  const listing = (tools) => cli(apart(tools), "handlers", "tools").stdout;
  expect(listing(tool("a") + tool("b"))).not.toContain("--as server");
  expect(listing(tool("a") + tool("b") + tool("c"))).toContain(ADVICE);
  expect(listing(GENERATOR)).toContain(ADVICE);
  expect(cli(apart(GENERATOR), "fix", "tools/read.py", "--tool", "stream").stderr).toContain(ADVICE);
});

test.each([[[]], [["--tool", "read", "--as", "server"]]])("refuses the flags %j", (flags) => {
  const { status, stderr } = cli(apart(""), "fix", "server.py", ...flags);
  expect([status, stderr]).toEqual([2, expect.stringContaining("--as server")]);
});
