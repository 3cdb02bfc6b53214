// All files here are synthetic.
import { expect, test } from "vitest";
import { after, sides } from "./declared";

const FIELD = "page_ref: z.string().optional().describe(PAGE_REF)";
const MEMBER = "page_ref?: string | undefined";
const GUARD = "if (page_ref) return readPage(page_ref);";
const DOC = "Only to continue a paged result. Copy it from the header of the last page.";
const MCP = `import { z } from "zod";\nconst server = new McpServer();`;
const AI = `import { jsonSchema, tool } from "ai";\nimport { z } from "zod";`;
const OURS = `import { READ_PAGE } from "./paging";`;

test.each([
  [
    "an expression body and a rest",
    "a.ts",
    `${MCP}
-server.tool("read", { a: z.string() }, ({ a, ...rest }) => ({ a }));
+server.tool("read", { a: z.string(), ${FIELD} }, ({ a, page_ref, ...rest }) => {
+  ${GUARD}
+  return { a };
+});`,
  ],
  [
    "a shared schema, and typed arguments that are passed on",
    "a.ts",
    `${MCP}
export const S = z.object({});
-server.registerTool("read", { inputSchema: S }, (args: In) => { return post(args); });
+server.registerTool("read", { inputSchema: S.extend({ ${FIELD} }) }, ({ page_ref, ...args }: In & { ${MEMBER} }) => {
+  ${GUARD}
+  return post(args);
+});`,
  ],
  [
    "no schema and no parameter",
    "a.js",
    `${MCP}
-server.tool("read", "Reads", () => {
+server.tool("read", "Reads", { ${FIELD} }, ({ page_ref }) => {
+  ${GUARD}
  // The user's comment.
  return load();
});`,
  ],
  [
    "a type that does not follow the schema",
    "a.ts",
    `${AI}
-const S: z.ZodType<In> = z.object({});
+const S: z.ZodType<In> = z.object({ ${FIELD} });
-const read = tool({ inputSchema: S, execute({ a }) {
+const read = tool({ inputSchema: S, execute(toolInput) {
+  const page_ref = (toolInput as { ${MEMBER} } | undefined)?.page_ref;
+  ${GUARD}
+  const { a } = toolInput;
  return a;
} });`,
  ],
  [
    "a strict JSON Schema",
    "a.js",
    `import { tool } from "@openai/agents";
-tool({ name: "read", parameters: { type: "object", properties: {}, required: [] }, execute(args) {
+tool({ name: "read", parameters: { type: "object", properties: { page_ref: { type: ["string", "null"], description: PAGE_REF } }, required: ["page_ref"] }, execute(args) {
+  if (args.page_ref) return readPage(args.page_ref);
  return args.a;
} });`,
  ],
  [
    "a docstring and **kwargs",
    "a.py",
    `@mcp.tool()
-def read(a: str, **kwargs):
+def read(a: str, page_ref: str = "", **kwargs):
    """Reads.

    Args:
        a: A path,
            in full.
+        page_ref: ${DOC}

    Returns:
        Text.
    """
+    if page_ref:
+        return readPage(page_ref)
    return load(a, **kwargs)`,
  ],
  [
    "args_schema and a body on one line",
    "a.py",
    `from langchain.tools import tool
class In(BaseModel):
    a: str = Field()
+    page_ref: str = Field(default="", description=PAGE_REF)
@tool(args_schema=In)
-def read(a): return a
+def read(a, page_ref: str = ""):
+    if page_ref:
+        return readPage(page_ref)
+    return a`,
  ],
  [
    "a short schema, whose keys are all required",
    "a.py",
    `from claude_agent_sdk import tool
-@tool("read", "Reads", {"a": int})
+@tool("read", "Reads", {
+    "type": "object",
+    "properties": {
+        "a": {"type": "integer"},
+        "page_ref": {"type": "string", "description": PAGE_REF},
+    },
+    "required": ["a"],
+})
async def read(args):
+    if args.get("page_ref"):
+        return readPage(args["page_ref"])
+    args = {k: v for k, v in args.items() if k != "page_ref"}
    return load(**args)`,
  ],
])("page_ref with %s", async (_, path, diff) => {
  const [before, expected] = sides(diff);
  expect(await after("accept", path, before)).toBe(expected);
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  expect(await after("accept", path, crlf(before))).toBe(crlf(expected));
});

test.each([
  [
    "every object and allow-list",
    "a.ts",
    `${AI}
const one = tool({ execute() {} });
+
+const readPageTool = tool({
+  description: READ_PAGE,
+  inputSchema: z.object({ page_ref: z.string() }),
+  execute: async ({ page_ref }) => readPage(page_ref),
+});
-ask({ tools: { read: one }, activeTools: ["read"], tags: ["read"] });
-ask({ tools: { read: one } });
+ask({ tools: { read: one, read_page: readPageTool }, activeTools: ["read", "read_page"], tags: ["read"] });
+ask({ tools: { read: one, read_page: readPageTool } });`,
  ],
  [
    "a server",
    "a.py",
    `mcp = FastMCP()
@mcp.tool
def read(): pass
+
+
+@mcp.tool(name="read_page", description=READ_PAGE)
+def read_page_tool(page_ref: str) -> str:
+    return readPage(page_ref)`,
  ],
  [
    "a server that has it",
    "a.ts",
    `${OURS}\n${MCP}
server.tool("read_page", READ_PAGE, {}, f);
server.tool("read", g);`,
  ],
  [
    "a list that has it",
    "a.py",
    `from paging import READ_PAGE
from pydantic_ai import Agent, Tool
def read(): pass
Agent(tools=[read, Tool(read_page_tool, name="read_page", description=READ_PAGE)])`,
  ],
])("the reader on %s", async (_, path, diff) => {
  const [before, expected] = sides(diff);
  expect(await after("reader", path, before)).toBe(expected);
});

test.each([
  [
    "a.ts",
    `export function f({ a }: In, extra?: Extra) {}
-server.tool("read", f);
+server.tool("read", async (args: In, extra?: Extra) => await f(args, extra));`,
  ],
  [
    "a.ts",
    `${AI}
import { execute } from "./read";
-const read = tool({ execute });
+const read = tool({ execute: async (...args: Parameters<typeof execute>) => await execute(...args) });`,
  ],
  [
    "a.py",
    `async def read(a: str = "") -> str:
    """Reads."""
-mcp.add_tool(read)
+async def read_tool(a: str = "") -> str:
+    """Reads."""
+    return await read(a=a)
+
+
+mcp.add_tool(read_tool, name="read")
run(read())`,
  ],
])("shared code gets a pass-through in %s", async (path, diff) => {
  const [before, expected] = sides(diff);
  expect(await after("forward", path, before)).toBe(expected);
});

test.each([
  [
    "accept",
    "a.ts",
    `${AI} import { S } from "./s"; const read = tool({ inputSchema: S, execute() {} });`,
    "out of sight",
  ],
  [
    "accept",
    "a.ts",
    `${AI} export const S = z.object({}).refine(ok); const read = tool({ inputSchema: S, execute() {} });`,
    "not a plain object",
  ],
  [
    "accept",
    "a.ts",
    `${AI} export const S = { type: "object" }; const read = tool({ inputSchema: jsonSchema(S), execute() {} });`,
    "used by other code",
  ],
  ["accept", "a.ts", `${MCP} server.tool("read", (extra) => extra);`, "move its parameters"],
  [
    "accept",
    "a.ts",
    `${MCP} server.tool("read", { page_ref: z.number() }, () => 1);`,
    "already uses the name",
  ],
  ["accept", "a.py", `@mcp.tool\ndef read(a): return post(**locals())`, "locals()"],
  ["accept", "a.py", `@agent.tool\ndef read(ctx: RunContext, query: Query): pass`, "its one parameter"],
  [
    "accept",
    "a.py",
    `from langchain.agents import initialize_agent, tool\n@tool\ndef read(a): pass`,
    "one input",
  ],
  [
    "reader",
    "a.ts",
    `export function add(server: McpServer) { server.tool("read", f); }`,
    "made in another file",
  ],
  ["reader", "a.ts", `${MCP} server.tool("read", f); server.tool("read_page", g);`, "another tool"],
  [
    "reader",
    "a.ts",
    `${AI} export const read = tool({ execute() {} }); ask({ tools: { read } });`,
    "exported",
  ],
  [
    "reader",
    "a.ts",
    `import { tool } from "@openai/agents"; export const all = [tool({ name: "read", execute() {} })];`,
    "not in this file",
  ],
  ["reader", "a.py", `def read(): pass\nmcp = FastMCP()\nfor fn in [read]:\n  mcp.add_tool(fn)`, "in a loop"],
  [
    "reader",
    "a.ts",
    `import { tool } from "ai"; const all: Record<"read", Tool> = { read: tool({ execute() {} }) };`,
    "does not allow the name",
  ],
  ["forward", "a.ts", `server.tool("read", handlerFor(root));`, "built at run time"],
  ["forward", "a.py", `from .files import read\nmcp.add_tool(read)`, "another file"],
])("refuses %s in %s: %s", async (step, path, text, reason) => {
  const outcome = await after(step, path, text);
  expect(outcome).toMatch(/^Refused: /);
  expect(outcome).toContain(reason);
});
