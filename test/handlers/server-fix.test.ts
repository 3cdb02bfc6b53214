import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { HandlerService } from "../../src/handlers/service";
import { scratchFolder } from "../support/transcripts";

const service = new HandlerService(join(import.meta.dirname, "../../dist"));

/** The fixed text without the helper's import, or the reason, or undefined if nothing is offered. */
async function fixed(name, text, { project = {}, budgets = {} } = {}) {
  const path = join(scratchFolder({ ...project, [name]: text }), name);
  const fix = await service.serverFix(path, text, { budgets: mergeBudgets(budgets) });
  if (!fix?.rewrite) return fix?.reason;
  const after = fix.rewrite.edits.reduceRight(
    (all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end),
    text,
  );
  const again = await service.serverFix(path, after, { budgets: mergeBudgets(budgets) });
  expect(again?.rewrite, "a second fix").toBeUndefined();
  return after
    .replace(/^import os\nimport sys\n\n?|^sys\.path.*\n/gm, "")
    .replace(/\r?\n(\r?\n)?(import .* from "|const .* require\("|from )[./]*paging\b.*/, "");
}

/** «…» marks what the fix adds. */
const before = (marked) => marked.replace(/«[^»]*»/g, "");
const after = (marked) => marked.replace(/[«»]/g, "");

const MCP = 'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\n';
const AI = 'import { generateText, streamText, ToolLoopAgent } from "ai";\n';
const LANGCHAIN = 'import { createAgent } from "langchain";\n';
const AGENTS = 'import { Agent } from "@openai/agents";\n';
const FASTMCP = "from fastmcp import FastMCP\n";
const CREATE_AGENT = "from langchain.agents import create_agent\n";

describe("what the fix adds", () => {
  test.each([
    ["a.ts", `${MCP}const s = «boundServer(»new McpServer({ name: "a" })«)»;`],
    ["a.ts", `\ufeff${MCP.replace("\n", "\r\n")}const s = «boundServer(»new McpServer(info)«)»;\r\n`],
    [
      "a.ts",
      'import { Server as S } from "@modelcontextprotocol/server";\nconst f = () => «boundServer(»new S(a)«)»;',
    ],
    ["a.ts", 'import * as m from "fastmcp";\nclass A { s = «boundServer(»new m.FastMCP<User>(a)«)»; }'],
    [
      "a.ts",
      'import * as m from "fastmcp";\nconst { FastMCP: F } = m;\nexport default «boundServer(»new F(a)«)»;',
    ],
    ["a.cjs", 'const { FastMCP } = require("fastmcp");\nconst s = «boundServer(»new FastMCP(a)«)»;'],
    [
      "a.ts",
      `${MCP}class Own extends McpServer {}\nconst a = «boundServer(»new Own()«)», b = «boundServer(»new McpServer(i)«)»;`,
    ],
    ["a.ts", `${AI}generateText({ model, tools«: boundTools(tools)» });\ngenerateText({ model, prompt });`],
    ["a.ts", `${AI}const o = { tools: «boundTools(»{ a }«)» };\nstreamText(o);\ngenerateText(o);`],
    ["a.ts", `${AI}new ToolLoopAgent({ ...rest, tools: «boundTools(»all«)», ...(x && { system }) });`],
    [
      "a.ts",
      `${AI}streamText({ activeTools: off ? [] : ["a"«, "read_page"»], tools: «boundTools(»all«)» });`,
    ],
    [
      "a.ts",
      `${AI}const A = ["a"] as const;\nstreamText({ tools: «boundTools(»t«)», activeTools: «[...»A«, "read_page"]» });`,
    ],
    [
      "a.ts",
      `${AI}(on) => streamText({ tools: «boundTools(»t«)», activeTools: on« && [...on, "read_page"]» });`,
    ],
    [
      "a.ts",
      `${AI}streamText({ tools: «boundTools(»t«)», prepareStep: () => ({ activeTools: ["a"«, "read_page"»] }) });`,
    ],
    ["a.ts", `${LANGCHAIN}createAgent({ model, tools«, middleware: [pagingMiddleware()]» });`],
    ["a.ts", `${LANGCHAIN}createAgent({ tools, middleware: [log«, pagingMiddleware()»] });`],
    [
      "a.ts",
      `${LANGCHAIN}(middleware) => createAgent({ tools, middleware«: [...(middleware ?? []), pagingMiddleware()]» });`,
    ],
    [
      "a.ts",
      `${AGENTS}«boundAgent(»new Agent({ tools })«)»;\n«boundAgent(»Agent.create({ mcpServers })«)»;\nnew Agent({ name });`,
    ],
    ["a.py", 'from mcp.server.fastmcp import FastMCP as F\nmcp = «bound_server(»F("a")«)»\n'],
    [
      "a.py",
      'import mcp.server\nclass A:\n    def __init__(self):\n        self.s = «bound_server(»mcp.server.Server("a")«)»\n',
    ],
    ["a.py", `${FASTMCP}def make():\n    return «bound_server(»FastMCP.from_openapi(spec)«)»\n`],
    ["a.py", `${FASTMCP}class Own(FastMCP[Context]): ...\nmcp = «bound_server(»Own("a")«)»\n`],
    ["a.py", `${FASTMCP}main = «bound_server(»FastMCP("a")«)»\nsub = FastMCP("b")\nmain.mount(sub, "b")\n`],
    [
      "a.py",
      `${CREATE_AGENT}create_agent("m", t, middleware=[«paging_middleware(), »a] if b else [«paging_middleware()»])\n`,
    ],
    [
      "a.py",
      `${CREATE_AGENT}create_agent("m", t, middleware=[LLMToolSelectorMiddleware()«, paging_middleware()»])\n`,
    ],
    ["a.ts", `${AI}streamText({ tools: on ? «boundTools(»all«)» : undefined });`],
    ["a.py", `${CREATE_AGENT}create_agent("m", [a]«, middleware=[paging_middleware()]»)\n`],
    [
      "a.py",
      `${CREATE_AGENT}create_agent("m", t, middleware=«[paging_middleware(), *(»given« or [])]», **rest)\n`,
    ],
    ["a.py", 'from agents import Agent\na = «bound_agent(»Agent[Context](name="a", tools=[t])«)»\n'],
    [
      "a.py",
      'from pydantic_ai import Agent\na = Agent("m"«, capabilities=[paging_capability()]»)\nb = Agent("m")\n@a.tool_plain\ndef t(): ...\n',
    ],
  ])("%s: %s", async (name, marked) => {
    expect(await fixed(name, before(marked))).toBe(after(marked));
  });

  test.each([
    [
      "a.ts",
      'import { Own } from "./lib/index.js";\nconst s = «boundServer(»new Own()«)»;',
      {
        "lib/index.ts": 'export * from "./own.js";',
        "lib/own.ts": `${MCP}export class Own extends McpServer {}`,
      },
    ],
    [
      "a.py",
      "from lib import OwnServer\ns = «bound_server(»OwnServer()«)»\n",
      {
        "lib/__init__.py": "from .own import OwnServer\n",
        "lib/own.py": `${FASTMCP}class OwnServer(FastMCP): ...\n`,
      },
    ],
    [
      "a.py",
      'from pydantic_ai import Agent\nb = Agent("m"«, capabilities=[paging_capability()]»)\n',
      { "tools.py": "from a import b\n@b.tool\ndef t(context): ...\n" },
    ],
  ])("a subclass or a tool from another file, in %s", async (name, marked, project) => {
    expect(await fixed(name, before(marked), { project })).toBe(after(marked));
  });

  test.each([
    ["a.ts", `${MCP}«boundServer(»new McpServer(i)«, { tokens: 900, budgets: { "logs": 300 } })»;`],
    ["a.py", `${FASTMCP}«bound_server(»FastMCP()«, tokens=900, budgets={"logs": 300})»\n`],
  ])("budgets that are not the default, in %s", async (name, marked) => {
    const budgets = { toolResult: 900, perTool: { mcp__a__logs: 300, logs: 500, same: 900 } };
    expect(await fixed(name, before(marked), { budgets })).toBe(after(marked));
  });
});

test.each([
  ["a.ts", 'import { Server } from "socket.io";\nnew Server();', {}],
  ["a.ts", `${MCP}function f(McpServer) { return new McpServer(); }`, {}],
  ["a.ts", `${MCP}import { boundServer as b } from "./paging.js";\nconst s = new McpServer(i);\nb(s);`, {}],
  ["a.py", 'from pydantic_ai import Agent\nagent = Agent("m")\n', {}],
  ["a.py", "from agents import Agent\nAgent(tools=[t])\n", { "agents.py": "class Agent: ...\n" }],
])("nothing is offered in %s: %s", async (name, text, project) => {
  expect(await fixed(name, text, { project })).toBeUndefined();
});

test.each([
  ["a.ts", `${AI}(options) => streamText(options);`, "its options are built elsewhere"],
  ["a.ts", `${AI}streamText({ tools, ...rest });`, "the options spread on line 2 may hold its tools"],
  [
    "a.ts",
    `${AI}streamText({ tools, activeTools: pick() });`,
    "the active tools on line 2 are chosen at run time",
  ],
  ["a.ts", `${AGENTS}new Agent({ tools, toolUseBehavior: "stop_on_first_tool" });`, "final output"],
  ["a.py", `${CREATE_AGENT}create_agent("m", t, **rest)\n`, "may hold its middleware"],
  ["a.py", `${FASTMCP}m = FastMCP(include_tags={"a"})\n`, "line 2 allows only some tools"],
  ["a.py", `${FASTMCP}m = FastMCP()\nm.enable(tags={"a"}, only=True)\n`, "line 3 allows only some tools"],
])("it declines %s: %s", async (name, text, reason) => {
  expect(await fixed(name, text)).toContain(reason);
});

test.each([
  [{ "main.py": 'from .jira import mcp as jira\nmain.mount(jira, "jira")\n' }, "main.py mounts it"],
  [{ "main.py": "from . import jira\nmain.mount(server=jira.mcp)\n" }, "main.py mounts it"],
  [{ "main.py": "from .wiki import mcp\nmain.mount(mcp)\n" }, "bound_server"],
  [
    { "paging.py": "# Context Budget paging helper, version 1.\ndef _folder():\n    return 1\n" },
    "--update-helper",
  ],
])("beside %j", async (project, outcome) => {
  expect(await fixed("jira.py", `${FASTMCP}mcp = FastMCP()\n`, { project })).toContain(outcome);
});

test.each([
  ["a.py", { "uv.lock": '[[package]]\nname = "pydantic-ai-slim"\nversion = "1.9.1"\n' }, "has 1.9.1"],
  ["a.py", { "requirements.txt": "pydantic-ai[mcp]==1.100.0\n" }, "paging_capability"],
  ["a.ts", { "package.json": '{ "dependencies": { "ai": "^5.0.1" } }' }, "needs ai 6 or later"],
  ["a.ts", { "node_modules/ai/package.json": '{ "version": "6.0.0" }' }, "boundTools"],
])("the framework's version, for %s beside %j", async (name, project, outcome) => {
  const text = {
    "a.py": "from pydantic_ai import Agent\nAgent(tools=t)\n",
    "a.ts": `${AI}streamText({ tools });`,
  };
  expect(await fixed(name, text[name], { project })).toContain(outcome);
});
