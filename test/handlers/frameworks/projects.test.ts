// Tools as whole projects write them. Every sample is synthetic.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findHandlers, mayHoldTools, placesOf } from "../../../src/handlers/find";
import { madeAtRunTime } from "../../../src/handlers/frameworks/run-time";
import { cli } from "../../support/cli";
import { parse, writeProject } from "../parse";
import { after } from "./declared";

const REPLY = `({ content: [{ type: "text", text: await readFile(path, "utf8") }] })`;
const READ = `async ({ path }) => ${REPLY}`;
const SHAPE = "{ path: z.string() }";
const ZOD = `import { z } from "zod";\n`;
const LIST = `export const tools = [{ name: "read", description: "Read", inputSchema: { type: "object", properties: {} } }];`;
const SWITCH = `export async function runTool(name, args) {
  switch (name) {
    case "read":
      return await readFile(args.path, "utf8");
  }
}`;

async function listed(files) {
  const { open } = writeProject(files);
  const found = [];
  for (const path of Object.keys(files).filter((it) => !it.startsWith("test/"))) {
    const file = await open(path);
    if (mayHoldTools(file)) found.push(...findHandlers(file).map(({ tool }) => `${path} ${tool}`));
  }
  return found;
}

test.each([
  ["a wrapper", { "a.ts": `defineTool({ name: "read", schema: {}, handler: ${READ} });` }],
  [
    "a factory in a wrapper",
    {
      "a.ts": `defineTool((flags) => ({ name: "read", description: "Read", handler: async (_, out) => {} }));`,
    },
  ],
  [
    "a spread definition and a key",
    {
      "a.ts": `import { defs } from "./b";\nconst tools = { read: ownTool({ ...defs.read, execute: async () => go() }) };`,
      "b.ts": `export const defs = { read: { description: "Read", parameters: schema } };`,
    },
  ],
  [
    "a definition beside the code",
    {
      "a.ts": `const about = { name: "read", description: "Read" };\nconst it: Tool = { schema: about, handle: go };`,
    },
  ],
  [
    "a wrapper that takes the name",
    {
      "a.ts": `import { add } from "./b";\nadd(server, "read", ${SHAPE}, ${READ});`,
      "b.ts": `export function add(server, name, inputSchema, run) { server.registerTool(name, { inputSchema }, (args) => run(args)); }`,
    },
  ],
  [
    "a factory with the code inside",
    {
      "a.ts": `import { makeReadTool } from "./b";\nexport default makeReadTool({ name: "read" });`,
      "b.ts": `export const makeReadTool = ({ name }) => ({ name, description: "Read", schema: {}, handler: ${READ} });`,
    },
  ],
  ["a decorated method", { "a.ts": `class Files { @Tool({ name: "read" }) async go() { return 1; } }` }],
  [
    "a class",
    { "a.ts": `class Read extends ToolBase { static toolName = "read"; async execute() { return 1; } }` },
  ],
  [
    "a class that passes its name up, and inherits its code",
    {
      "a.ts": `import { FileTool } from "./b";\nclass Read extends FileTool { constructor() { super("read", "Reads"); } }`,
      "b.ts": `export abstract class FileTool { async run() { return 1; } }`,
    },
  ],
  [
    "a name put together from another file's constant",
    {
      "a.ts": `import { START } from "./b";\nserver.tool(\`\${START}ad\`, ${SHAPE}, ${READ});`,
      "b.ts": `export const START = "re";`,
    },
  ],
  ["a fallback name", { "a.ts": `const add = (server, name) => server.tool(name ?? "read", ${READ});` }],
  [
    "an object that another file registers",
    {
      "a.ts": `export const it = { name: "read", handler: ${READ} };`,
      "b.ts": `import { it } from "./a";\nserver.registerTool(it.name, {}, () => it.handler());`,
    },
  ],
  [
    "an AI SDK tool with its key two files away",
    {
      "a.ts": `import { tool } from "ai";\nexport const makeIt = () => tool({ inputSchema, execute: ${READ} });`,
      "index.ts": `export * from "./a";`,
      "b.ts": `import { makeIt } from "./index";\nconst cache = { other: makeIt() };\nstream({ tools: { read: makeIt() } });`,
    },
  ],
  [
    "a Mastra tool, by its key",
    {
      "a.ts": `import { createTool } from "@mastra/core/tools";\nexport const it = createTool({ id: "x", execute: ${READ} });`,
      "b.ts": `import { it } from "./a";\nnew Agent({ tools: { read: it } });`,
    },
  ],
  [
    "ADK",
    {
      "a.ts": `import { FunctionTool } from "@google/adk";\nnew FunctionTool({ name: "read", execute: go });`,
    },
  ],
  [
    "Strands",
    { "a.ts": `import { tool } from "@strands-agents/sdk";\ntool({ name: "read", callback: go });` },
  ],
  [
    "LlamaIndex",
    { "a.ts": `import { FunctionTool } from "llamaindex";\nFunctionTool.from(go, { name: "read" });` },
  ],
  ["a dispatch whose only definition is a test's", { "a.ts": SWITCH, "test/b.ts": LIST }],
  ["a list apart from its dispatch", { "a.ts": LIST, "b.ts": SWITCH }],
  [
    "a list apart from its table",
    { "a.ts": LIST, "b.ts": `export const handlers = {\n  read: async (args) => go(args),\n};` },
  ],
  [
    "a Python class",
    {
      "a.py": `class Read(BaseTool):\n    name = "read"\n    description = "Read"\n    def execute(self): return 1\n`,
    },
  ],
  [
    "a Python class that its base names",
    {
      "a.py": `from b import Tool\nclass ReadTool(Tool):\n    def apply(self): return 1\n`,
      "b.py": `class Tool:\n    @classmethod\n    def get_name(cls): return cls.__name__.removesuffix("Tool").lower()\n`,
    },
  ],
  ["a Python decorator", { "a.py": `@register_tool("read")\ndef go(path): return 1\n` }],
  [
    "a Python list apart from its dispatch",
    {
      "a.py": `from names import Names\nTOOLS = [Tool(name=Names.READ, description="Read", inputSchema={})]\n`,
      "b.py": `from names import Names\ndef run_tool(name, args):\n    if name == Names.READ:\n        return open(args["path"]).read()\n`,
      "names.py": `class Names:\n    READ = "read"\n`,
    },
  ],
])("%s is listed once, where it is declared", async (_, files) => {
  expect(await listed(files)).toEqual([`${Object.keys(files)[0]} read`]);
});

test.each([
  ["a drawing tool", "a.ts", `class Pen extends Tool { name = "pen"; handle(event) { draw(event); } }`],
  [
    "an agent",
    "a.py",
    `class Coder(ToolCallAgent):\n    name = "coder"\n    description = "x"\n    def run(self): pass\n`,
  ],
  ["a command", "a.ts", `// No tool.\ndefineCommand({ name: "go", description: "Go", args: {}, run() {} });`],
  ["a prompt", "a.ts", `definePrompt({ name: "go", description: "Use a tool", schema: {}, handler: go });`],
  [
    "a view of a call",
    "a.tsx",
    `function ToolCall({ name, args }) { const toolName = name; if (toolName === "read") return <b>{t(args.path)}</b>; }`,
  ],
  [
    "a label for a call",
    "a.ts",
    `function explainToolCall(toolCall, t) { if (toolCall.name === "read") return t.reading(toolCall.args.path); }`,
  ],
])("%s is not listed", async (_, path, text) => {
  expect(await listed({ [path]: text })).toEqual([]);
});

test("ordinary code is not parsed", () => {
  const text = `export class Cart { name = "cart"; total() { return sum(this.items); } }`;
  expect(mayHoldTools({ path: "a.ts", text })).toBe(false);
});

describe("tools made at run time", () => {
  const lines = async (text) => {
    const file = await parse("a.ts", text);
    return madeAtRunTime(file).map(({ start }) => file.lineAt(start));
  };

  test.each([
    [
      `for (const op of spec.operations)\n  server.tool(op.id, op.shape, (args) => request(op.path, args));`,
      [2],
    ],
    [
      `const { tools } = await client.listTools();\nfor (const t of tools) server.tool(t.name, (a) => client.callTool(t.name, a));`,
      [1],
    ],
    [`for (const tool of all) server.tool(tool.name, tool.shape, (args) => tool.handler(args));`, []],
    [`for (const tool of all) server.tool(tool.name, tool.shape, traced(handlers[tool.name]));`, []],
    [`function add(name, run) { server.tool(name, {}, run); }`, []],
  ])("%s is noted at %j", async (text, expected) => expect(await lines(text)).toEqual(expected));

  test("handlers prints them, with the fix that reaches them", () => {
    const { root } = writeProject({
      "a.ts": `for (const op of spec) server.tool(op.id, {}, () => get(op.path));`,
    });
    expect(cli(root, "handlers", "a.ts").stdout).toMatch(/run time[^]*a\.ts:1[^]*--as server/);
    expect(JSON.parse(cli(root, "handlers", "a.ts", "--json").stdout)).toMatchObject({
      handlers: [],
      runTime: [{ file: "a.ts", line: 1 }],
    });
  });
});

describe("fixes", () => {
  const wrapped = (handler) => `${ZOD}defineTool({ name: "read", schema: ${SHAPE}, handler: ${handler} });`;
  const inMastra = (execute) =>
    `${ZOD}import { createTool } from "@mastra/core/tools";
const tools = { read: createTool({ id: "x", inputSchema: z.object(${SHAPE}), execute: ${execute} }) };`;

  test.each([
    wrapped(READ),
    `${ZOD}class Read extends ToolBase { name = "read"; argsShape = ${SHAPE}; async execute({ path }) { return ${REPLY}; } }`,
  ])("the schema and the handler in plain sight gain page_ref: %s", async (text) => {
    expect(await after("accept", "a.js", text)).toMatch(/page_ref: z\.string\(\)[^]*\{ path, page_ref \}/);
  });

  test("a first parameter that is not the arguments is left alone", async () => {
    const text = wrapped(`async ({ params: { path } }) => ${REPLY}`);
    expect(await after("accept", "a.js", text)).toMatch(/^Refused: .*--as server/);
  });

  test("a name that a caller may replace is not written into pages", async () => {
    const text = `${ZOD}const add = (server, name) => server.tool(name || "read", ${SHAPE}, ${READ});`;
    expect(await after("accept", "a.js", text)).toMatch(/^Refused: .*set at run time/);
  });

  test("before version 1, Mastra passes the arguments as context", async () => {
    const text = inMastra("async ({ context }) => load(context.path)");
    expect(await after("accept", "a.js", text)).toContain(
      "if (context.page_ref) return readPage(context.page_ref)",
    );
    expect(await after("reader", "a.js", text)).toContain("({ context: { page_ref } }) =>");
    expect(await after("accept", "a.js", inMastra("async () => load()"))).toMatch(/^Refused: .*version/);
  });

  test("code in another file is never edited by this file's offsets", async () => {
    const { root, open } = writeProject({ "a.ts": LIST, "b.ts": SWITCH });
    const [handler] = findHandlers(await open("a.ts"));
    expect(handler.body.results.map(({ text }) => text)).toEqual(['await readFile(args.path, "utf8")']);
    expect(placesOf(handler).map(({ file }) => file.path)).not.toContain(join(root, "b.ts"));
    expect(cli(root, "fix", "a.ts", "--tool", "read", "--write").stderr).toMatch(/b\.ts[^]*--as server/);
    expect(readFileSync(join(root, "a.ts"), "utf8")).toBe(LIST);
  });
});
