// Synthetic agents and servers. Each has a tool named `read` that returns a whole file.
const TS_TOOLS = `import { readFileSync } from "node:fs";
import type Anthropic from "@anthropic-ai/sdk";

export const tools: Anthropic.Tool[] = [
  {
    name: "read",
    description: "Read a file.",
    input_schema: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
  },
  { name: "now", description: "The time.", input_schema: { type: "object" } },
];
`;
const PY_TOOLS = `import json
from typing import Any, Callable

TOOLS: list[dict[str, Any]] = [
    {
        "type": "function",
        "function": {
            "name": "read",
            "description": "Read a file.",
            "parameters": {"type": "object", "properties": {"path": {"type": "string"}}},
        },
    },
]


def read(path: str) -> str:
    return open(path).read()

`;
export const typescript = (code) => ["agent.ts", `${TS_TOOLS}\n${code}\n`];
export const python = (code) => ["agent.py", `${PY_TOOLS}\n${code}\n`];

export const SAMPLES = {
  switchReturns: typescript(`interface Input { path: string }
export function run(name: string, input: Input): string {
  switch (name) {
    case "read":
      return readFileSync(input.path, "utf8");
    default:
      return "Unknown tool";
  }
}`),
  switchAssigns:
    typescript(`export function run(block: Anthropic.ToolUseBlock): Anthropic.ToolResultBlockParam {
  let result: string;
  switch (block.name) {
    case "read": {
      const { path } = block.input as { path: string };
      result = readFileSync(path, "utf8");
      break;
    }
    default:
      result = "Unknown tool";
  }
  return { type: "tool_result", tool_use_id: block.id, content: result };
}`),
  ifAssigns: typescript(`export function run(id: string, name: string, args: Record<string, string>) {
  let result = "";
  if (name === "now") {
    result = new Date().toISOString();
  } else if (name === "read") {
    result = readFileSync(args.path, "utf8");
  }
  return { type: "tool_result", tool_use_id: id, content: result };
}`),
  ifPushes:
    typescript(`export function run(blocks: Anthropic.ContentBlock[], results: Anthropic.ToolResultBlockParam[]) {
  for (const block of blocks) {
    if (block.type === "tool_use" && block.name === "read") {
      const bytes = readFileSync((block.input as { path: string }).path);
      const content = bytes.toString();
      results.push({ type: "tool_result", tool_use_id: block.id, content });
    }
  }
}`),
  table: typescript(`const handlers: Record<string, (input: any) => Promise<string>> = {
  read: async ({ path }) => readFileSync(path, "utf8"),
  now: async () => new Date().toISOString(),
};
export async function run(block: Anthropic.ToolUseBlock) {
  return { type: "tool_result", tool_use_id: block.id, content: await handlers[block.name](block.input) };
}`),
  carried: [
    "agent.cjs",
    `const fs = require('fs')

const tools = [
  {
    name: 'read',
    description: 'Read a file.',
    input_schema: { type: 'object', properties: { path: { type: 'string' } } },
    handler: (input) => fs.readFileSync(input.path, 'utf8')
  }
]

module.exports = (block) => {
  const tool = tools.find((it) => it.name === block.name)
  return { type: 'tool_result', tool_use_id: block.id, content: tool.handler(block.input) }
}
`,
  ],
  responses: [
    "agent.mjs",
    `import { readFileSync } from "node:fs";

export const tools = [
  {
    type: "function",
    name: "read",
    description: "Read a file.",
    strict: true,
    parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"], additionalProperties: false },
  },
];

export function answer(call) {
  const args = JSON.parse(call.arguments);
  const text = readFileSync(args.path, "utf8");
  return { type: "function_call_output", call_id: call.call_id, output: text };
}
`,
  ],
  mcp: [
    "server.ts",
    `import { readFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";

enum Name { Read = "read" }
const READ: Tool = {
  name: Name.Read,
  description: "Read a file.",
  inputSchema: { type: "object", properties: { path: { type: "string" } } },
};
const server = new Server({ name: "synthetic", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: [READ] }));
server.setRequestHandler(CallToolRequestSchema, async (request) => {
  const { name, arguments: args } = request.params;
  if (name !== Name.Read) throw new Error("Unknown tool");
  return { content: [{ type: "text", text: readFileSync(String(args?.path), "utf8") }] };
});
`,
  ],
  pyAssigns: python(`def answer(call: Any) -> dict[str, str]:
    args = json.loads(call.function.arguments)
    if call.function.name == "read":
        result = read(**args)
    else:
        result = "Unknown tool"
    return {"role": "tool", "tool_call_id": call.id, "content": result}`),
  pyMatch: python(`def answer(name: str, args: dict[str, str]) -> dict[str, str]:
    match name:
        case "read":
            result = read(args["path"])
        case _:
            result = "Unknown tool"
    return {"role": "tool", "content": result}`),
  pyParsesLate: python(`def answer(call: Any) -> str:
    if call.function.name == "read":
        args = json.loads(call.function.arguments)
        return read(args["path"])
    return "Unknown tool"`),
  pyTable: python(`HANDLERS: dict[str, Callable[..., str]] = {
    "read": lambda **kw: read(kw["path"]),
}


def answer(call: Any) -> dict[str, str]:
    handler = HANDLERS.get(call.function.name)
    output = handler(**json.loads(call.function.arguments)) if handler else "Unknown tool"
    return {"role": "tool", "content": output}`),
  pyGlobals: python(`def answer(call: Any) -> dict[str, str]:
    output = globals()[call.function.name](**json.loads(call.function.arguments))
    return {"role": "tool", "content": output}`),
  pyGemini: [
    "agent.py",
    `from google.genai import types

tool = types.Tool(function_declarations=[
    types.FunctionDeclaration(
        name="read",
        description="Read a file.",
        parameters={"type": "OBJECT", "properties": {"path": {"type": "STRING"}}},
    ),
])


def answer(call):
    if call.name == "read":
        result = open(call.args["path"]).read()
    return types.Part.from_function_response(name=call.name, response={"result": result})
`,
  ],
  pyMcp: [
    "server.py",
    `from pathlib import Path
from typing import Any

from mcp.server import Server
from mcp.types import TextContent, Tool

server = Server("synthetic")


@server.list_tools()
async def list_tools() -> list[Tool]:
    return [
        Tool(
            name="read",
            description="Read a file.",
            inputSchema={"type": "object", "properties": {"path": {"type": "string"}}},
        )
    ]


@server.call_tool()
async def call_tool(name: str, arguments: dict[str, Any] | None) -> list[TextContent]:
    if not arguments or "path" not in arguments:
        raise ValueError("No path")
    if name == "read":
        return [TextContent(type="text", text=Path(arguments["path"]).read_text())]
    raise ValueError(name)
`,
  ],
};
