// All sources here are synthetic.
import { expect, test } from "vitest";
import { Excerpts } from "../../src/handlers/excerpts";
import { findHandlers } from "../../src/handlers/find";
import { cli } from "../support/cli";
import { scratchFolder } from "../support/transcripts";
import { parse } from "./parse";

const tool = (name, result) => `\n@mcp.tool()\ndef ${name}(path: str) -> str:\n    return ${result}\n`;
const cutter = (name) => `\ndef ${name}(path):\n    return Path(path).read_text()[:9000]\n`;
const SERVER = [
  'from pathlib import Path\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP("notes")\n',
  ...["a", "b", "c", "d"].map((name) => tool(name, "Path(path).read_text()")),
  cutter("load_private"),
  tool("alone", "load_private(path)"),
  cutter("load_shared"),
  tool("one_user", "load_shared(path)"),
  tool("other_user", "load_shared(path).upper()"),
].join("");

test("an excerpt holds the tool, what it uses, another user of that, and the first tool", async () => {
  const file = await parse("server.py", SERVER);
  const handlers = findHandlers(file);
  const handler = handlers.find(({ tool }) => tool === "one_user");
  const excerpts = new Excerpts(file, handlers);
  const { text, offset } = excerpts.of(handler);
  expect(text.match(/(?<=def )\w+/g)).toEqual(["a", "load_shared", "one_user", "other_user"]);
  expect(text.slice(offset)).toMatch(/^one_user/);
  const lineOf = (text) => text.split("\n").findIndex((line) => line.includes("def one_user"));
  expect(lineOf(excerpts.of(handler, true).text)).toBe(lineOf(SERVER));
});

test("among many tools, handlers says of each what fix does", () => {
  const folder = scratchFolder({ "server.py": SERVER });
  const { handlers } = JSON.parse(cli(folder, "handlers", ".", "--json").stdout);
  for (const name of ["d", "alone", "one_user"]) {
    const { fixable, reason = "" } = handlers.find(({ tool }) => tool === name);
    const run = cli(folder, "fix", "server.py", "--tool", name);
    expect([run.status === 0, run.stderr]).toEqual([fixable, expect.stringContaining(reason)]);
  }
});

test("also where another file dispatches them", () => {
  const names = ["a", "b", "c", "d", "alone", "one_user", "other_user"];
  const loaders = { alone: "load_private", one_user: "load_shared", other_user: "load_shared" };
  const definition = (name) => `    {"name": "${name}", "input_schema": {"type": "object"}},\n`;
  const branch = (name) =>
    `    if name == "${name}":\n        return ${loaders[name] ?? "Path"}(args["path"])${loaders[name] ? "" : ".read_text()"}\n`;
  const folder = scratchFolder({
    "tools.py": `TOOLS = [\n${names.map(definition).join("")}]\n`,
    "agent.py": `from tools import TOOLS\n${cutter("load_private")}${cutter("load_shared")}
def run_tool(name, args):\n${names.map(branch).join("")}`,
  });
  const { handlers } = JSON.parse(cli(folder, "handlers", ".", "--json").stdout);
  expect(handlers.map(({ reason }) => reason)).toEqual([
    ...Array(5).fill(undefined),
    ...Array(2).fill(expect.stringContaining("the cut on line 7 is in load_shared")),
  ]);
});
