// All files here are synthetic.
import { expect, test } from "vitest";
import { found, handlerOf } from "./declared";

test.each([
  [
    "a.ts",
    `import { betaZodTool as t } from "@anthropic-ai/sdk/helpers/beta/zod"; const N = "a"; t({ name: N, run() {} });`,
    ["anthropic a"],
  ],
  ["a.ts", `c.toolRunner({ tools: [{ name: "a", input_schema: {}, run: () => "" }] });`, ["anthropic a"]],
  [
    "a.cjs",
    `const { tool } = require("@anthropic-ai/claude-agent-sdk"); tool("a", "", {}, async () => 1);`,
    ["claude-agent-sdk a"],
  ],
  [
    "a.ts",
    `enum T { A = "a" } export function add(s: McpServer) { s.tool(T.A, f); s.registerTool("b", {}, g); }`,
    ["mcp a", "mcp b"],
  ],
  ["a.js", `import { server } from "./app.js"; server.addTool({ name: "a", execute() {} });`, ["mcp a"]],
  [
    "a.ts",
    `import type { Tool } from "fastmcp"; export const t: Tool = { name: "a", execute() {} };`,
    ["mcp a"],
  ],
  [
    "a.ts",
    `import { tool } from "ai";
     const one = tool({ execute() {} }), two = tool({ execute() {} }), make = () => tool({ execute() {} });
     const tools = { a: one, b: make(), c: { inputSchema: s, execute() {} }, noCode: tool({}) };`,
    ["ai-sdk a", "ai-sdk two", "ai-sdk b", "ai-sdk c"],
  ],
  ["search.ts", `import * as ai from "ai"; export default ai.tool({ execute() {} });`, ["ai-sdk search"]],
  [
    "a.ts",
    `import { tool, DynamicTool, StructuredTool } from "@langchain/core/tools";
     tool(f, { name: "a" }); new DynamicTool({ name: "b", func }); class C extends StructuredTool { name = "c"; _call() {} }`,
    ["langchain a", "langchain b", "langchain c"],
  ],
  ["a.mjs", `import { tool } from "@openai/agents"; tool({ name: "a", execute() {} });`, ["openai-agents a"]],
  ["a.py", `from anthropic import beta_tool\n@beta_tool\ndef a(): pass`, ["anthropic a"]],
  [
    "a.py",
    `from claude_agent_sdk import tool\n@tool("a", "", {})\nasync def f(args): pass`,
    ["claude-agent-sdk a"],
  ],
  [
    "a.py",
    `from .server import app\n@app.tool\ndef a(): pass\n@app.tool("b")\ndef f(): pass`,
    ["mcp a", "mcp b"],
  ],
  [
    "a.py",
    `def add(s: FastMCP):\n  @s.tool(name="a")\n  def f(): pass\n  s.add_tool(b)\n  s.tool()(m.c)`,
    ["mcp a", "mcp b", "mcp c"],
  ],
  ["a.py", `def a(): pass\ndef b(): pass\nfor fn in (a, b):\n  mcp.tool()(fn)`, ["mcp a", "mcp b"]],
  [
    "a.py",
    `from langchain.tools import BaseTool, StructuredTool, Tool, tool
@tool("a")
def f(): pass
def b(): pass
StructuredTool.from_function(func=b)
Tool("c", search.run, "")
class D(BaseTool):
  name: str = "d"
  def _run(self): return 1`,
    ["langchain a", "langchain b", "langchain c", "langchain d"],
  ],
  [
    "a.py",
    `from agents import *\n@function_tool(name_override="a")\ndef f(): pass\nFunctionTool(name="b", on_invoke_tool=g)`,
    ["openai-agents a", "openai-agents b"],
  ],
  [
    "a.py",
    `from pydantic_ai import Agent, Tool\ndef a(): pass\ndef b(): pass\nx = Agent[D](tools=[a, Tool(b)])\n@x.tool\ndef c(ctx): pass`,
    ["pydantic-ai a", "pydantic-ai b", "pydantic-ai c"],
  ],
  ["a.py", `from .core import support_agent\n@support_agent.tool\ndef a(ctx): pass`, ["pydantic-ai a"]],
  [
    "a.ts",
    `import { tool } from "./workshop"; tool({ name: "a", execute() {} }); editor.tool("brush", paint);`,
    [],
  ],
  ["a.ts", `for (const t of all) server.registerTool(t.name, t.config, t.handler);`, []],
  ["a.py", `class Box: pass\nbox = Box()\n@box.tool\ndef a(): pass`, []],
])("finds the tools in %s: %s", async (path, text, tools) => {
  expect(await found(path, text)).toEqual(tools);
});

test.each([
  ["{ outputSchema: o }", { hasOutputSchema: true, isGated: false }],
  ["{ annotations: { destructiveHint: true } }", { hasOutputSchema: false, isGated: true }],
  ["{ annotations: { readOnlyHint: true, destructiveHint: false } }", { isGated: false }],
])("reads the options %s", async (options, facts) => {
  expect(await handlerOf("a.ts", `server.registerTool("read", ${options}, () => 1);`)).toMatchObject(facts);
});

test.each([
  ["function f() {}", "own"],
  ["export function f() {}", "shared"],
  ["function f() {} f();", "shared"],
  [`import { f } from "./f";`, "shared"],
])("the code of %s is %s", async (code, kind) => {
  expect((await handlerOf("a.ts", `${code} server.tool("read", f);`)).body.kind).toBe(kind);
});

test.each([
  [`@tool\ndef read(): pass\nread.invoke({})`, "line 4 calls it too, and would get pages"],
  [`@tool\ndef read(): pass\nread.invoke(tool_call["args"])`, undefined],
  [
    `@tool(response_format="content_and_artifact")\ndef read(): pass`,
    "it returns an artifact beside its content",
  ],
])("the obstacle in %s", async (code, obstacle) => {
  const { body } = await handlerOf("a.py", `from langchain.tools import tool\n${code}`);
  expect(body.obstacle).toBe(obstacle);
});
