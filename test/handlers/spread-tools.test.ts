// Synthetic projects whose tools have their parts in several files.
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/transcripts";
import { service } from "./tools";

const applied = (text, edits) =>
  edits.reduceRight((all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end), text);

/** The changed files by name, or the reason. The first file names the tool. */
async function fixed(files, only = "page") {
  const [[name, text]] = Object.entries(files);
  const path = join(scratchFolder({ "package.json": "{}", "pyproject.toml": "", ...files }), name);
  const [{ rewrite, reason }] = await service.fixes(path, text, {
    offset: 0,
    tool: "read",
    pageTokens: 2000,
    only,
  });
  if (reason) return reason;
  const changes = [{ path, text, edits: rewrite.edits }, ...rewrite.elsewhere];
  return Object.fromEntries(
    changes
      .filter(({ edits }) => edits.length > 0)
      .map((it) => [basename(it.path), applied(it.text, it.edits)]),
  );
}

const SENTENCE = '"Only to continue a paged result. Copy it from the header of the last page."';
const FIELD = "page_ref: z.string().optional().describe";
const REPLY = '{ content: [{ type: "text", text: await readFile(path, "utf8") }] }';

describe("an imported Zod schema", () => {
  const SCHEMAS = 'import { z } from "zod/v4";\nexport const Input = z.object({ path: z.string() });\n';
  const IN_PLACE = SCHEMAS.replace(" })", `, ${FIELD}(${SENTENCE}) })`);
  const server = (from = 'import { Input } from "./schemas.js";', schema = "Input") =>
    `${from}\nserver.registerTool("read", { inputSchema: ${schema} }, async ({ path }) => (${REPLY}));\n`;
  const IMPORT = 'import { Input } from "./schemas.js";\n';

  test.each([
    ["by name", server(), {}],
    ["as its shape", server(undefined, "Input.shape"), {}],
    ["under an alias", server('import { Input as Read } from "./schemas.js";', "Read"), {}],
    ["from a namespace", server('import * as all from "./schemas.js";', "all.Input"), {}],
    [
      "through an index",
      server('import { Input } from "./all.js";'),
      { "all.ts": 'export * from "./schemas.js";' },
    ],
    ["beside a type of it", server(), { "types.ts": `${IMPORT}export type A = z.infer<typeof Input>;` }],
    [
      "beside a table that checks arguments",
      server(),
      { "table.ts": `${IMPORT}const all = { read: Input };` },
    ],
  ])("is edited where it is declared: %s", async (_, text, others) => {
    const after = await fixed({ "server.ts": text, "schemas.ts": SCHEMAS, ...others });
    expect(after["schemas.ts"]).toBe(IN_PLACE);
    expect(after["server.ts"]).not.toContain("extend");
  });

  test("keeps its file's BOM and CRLF", async () => {
    const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const after = await fixed({ "server.ts": server(), "schemas.ts": saved(SCHEMAS) });
    expect(after["schemas.ts"]).toBe(saved(IN_PLACE));
  });

  test.each([
    ["another tool", { "other.ts": `${IMPORT}tool({ inputSchema: Input });` }],
    ["a parser", { "other.ts": `${IMPORT}send(Input.parse(body));` }],
    ["a whole namespace", { "other.ts": 'import * as all from "./schemas.js";\nObject.values(all);' }],
    ["a renamed export", { "all.ts": 'export { Input as Other } from "./schemas.js";' }],
    ["the package's users", { "package.json": '{ "main": "dist/schemas.js" }' }],
  ])("is extended at the tool, with its own Zod, when it serves %s", async (_, others) => {
    const after = await fixed({ "server.ts": server(), "schemas.ts": SCHEMAS, ...others });
    expect(Object.keys(after)).toEqual(["server.ts"]);
    expect(after["server.ts"]).toContain(`inputSchema: Input.extend({ ${FIELD}(PAGE_REF) })`);
    expect(after["server.ts"]).toContain('import { z } from "zod/v4";');
  });

  test.each([
    ["another Zod", `import { z } from "zod/v3";\n${server()}`, SCHEMAS, "another version of Zod"],
    ["a type that hides it", server(), SCHEMAS.replace("Input =", "Input: ZodType ="), "not a plain object"],
    ["another library", server(), 'import * as y from "yup";\nexport const Input = y.object({});', "Zod"],
  ])("is not extended with %s", async (_, text, schemas, reason) => {
    const tool = text.replace("server.registerTool(", "const read = tool(").replace('"read", {', "{");
    const files = {
      "agent.ts": `import { tool } from "ai";\n${tool.replace(" }, async", ", execute: async").replace("));", ") });")}`,
      "schemas.ts": schemas,
      "other.ts": `${IMPORT}use(Input);`,
    };
    expect(await fixed(files)).toContain(reason);
  });
});

describe("an imported handler", () => {
  const HANDLERS = `export async function read({ path }: { path: string }, extra: Extra) {\n  return ${REPLY};\n}\n`;
  const IMPORTS = 'import { z } from "zod";\nimport { read } from "./handlers.js";\n';

  test.each([
    ['server.registerTool("read", { inputSchema: { path: z.string() } }, read);'],
    [
      'defineTool({ name: "read", description: "Read", schema: z.object({ path: z.string() }), handler: read });',
    ],
  ])("is wrapped where the tool is defined: %s", async (tool) => {
    const after = await fixed({ "server.ts": IMPORTS + tool, "handlers.ts": HANDLERS });
    expect(Object.keys(after)).toEqual(["server.ts"]);
    expect(after["server.ts"]).toContain("async ({ page_ref, ...args }: Parameters<typeof read>[0] & {");
    expect(after["server.ts"]).toContain('return paginate(await read(args, extra), "read", { guide: true })');
  });
});

describe("a dispatch in another file than the definitions", () => {
  const LIST = `export const tools = [
  { name: "read", description: "Read", inputSchema: { type: "object", properties: {} } },
];
`;
  const RUN = `import { tools } from "./list.js";
export async function runTool(name, args) {
  switch (name) {
    case "read":
      return await readFile(args.path, "utf8");
  }
}
`;

  test("gets the paging, and the list only the parameter", async () => {
    expect(await fixed({ "list.js": LIST, "run.js": RUN })).toEqual({
      "list.js": LIST.replace("{}", `{ page_ref: { type: "string", description: ${SENTENCE} } }`),
      "run.js": RUN.replace("\n", '\nimport { paginate, readPage } from "./paging.js";\n').replace(
        'return await readFile(args.path, "utf8");',
        `if (args.page_ref) return readPage(args.page_ref);
      return paginate(await readFile(args.path, "utf8"), "read", { guide: true });`,
      ),
    });
  });

  test("answers with text where an imported function returns text", async () => {
    const after = await fixed({
      "list.js": LIST,
      "run.js": `import { load } from "./logs.js";\n${RUN.replace("readFile", "load")}`,
      "logs.js": 'export const load = (path) => readFile(path, "utf8");',
    });
    expect(after["run.js"]).toContain("if (args.page_ref) return readPage(args.page_ref);");
  });

  test("is preferred to a function that is only named like the tool", async () => {
    const after = await fixed({
      "list.js": `${LIST}export const read = (client, { path }) => readFile(path, "utf8");\n`,
      "run.js": RUN.replace("tools", "read").replace('readFile(args.path, "utf8")', "read(client, args)"),
    });
    expect(after["run.js"]).toContain("paginate(await read(client, args)");
  });

  test.each([
    [
      "serves a second list",
      "page",
      { "b.js": LIST, "run.js": `import "./b.js";\n${RUN}` },
      "b.js defines it too",
    ],
    ["has a syntax error", "page", { "run.js": `${RUN}const = ;` }, "syntax error"],
    ["filters the list", "artifact", { "run.js": `${RUN}offer([...tools].filter(isOn));` }, "is filtered"],
  ])("is declined when it %s", async (_, kind, others, reason) => {
    expect(await fixed({ "list.js": LIST, ...others }, kind)).toContain(reason);
  });

  test("gets read_page when two tools share a JSON Schema", async () => {
    const files = {
      "list.js": `import { schema } from "./schema.js";\n${LIST.replace(/\{ type.*\} \}/, "schema }")}`,
      "schema.js": 'export const schema = { type: "object", properties: {} };',
      "other.js": 'import { schema } from "./schema.js";\noffer({ input_schema: schema });',
      "run.js": RUN,
    };
    const after = await fixed(files);
    expect(Object.keys(after)).toEqual(["list.js", "run.js"]);
    expect(after["list.js"]).toContain('import { READ_PAGE } from "./paging.js";');
    expect(after["run.js"]).toContain('case "read_page":');
  });
});

describe("an imported Pydantic model", () => {
  const TOOL = `from langchain_core.tools import tool
from models import Input


@tool(args_schema=Input)
def read(path: str) -> str:
    """Read."""
    return open(path).read()
`;
  const MODELS = "from pydantic import BaseModel\n\n\nclass Input(BaseModel):\n    path: str\n";

  test("gains the field where it is declared", async () => {
    const after = await fixed({ "tools.py": TOOL, "models.py": MODELS });
    expect(after["models.py"]).toBe(`${MODELS}    page_ref: str = ""\n`);
  });

  test.each([
    ["from models import Input\nclass More(Input): ...\n", "used by other code too"],
    ["from models import *\nsend(Input(path='a').model_dump())\n", "passed on as a whole"],
  ])("is left alone beside %j", async (other, reason) => {
    expect(await fixed({ "tools.py": TOOL, "models.py": MODELS, "other.py": other })).toContain(reason);
  });
});

describe("a Python function that another file registers under a name", () => {
  const files = {
    "server.py": `from fastmcp import FastMCP
from files import load

mcp = FastMCP("synthetic")
mcp.tool(name="read")(load)
`,
    "files.py": "def load(path: str) -> str:\n    return open(path).read()\n",
  };

  test("is paged where it is, under that name", async () => {
    const after = await fixed(files);
    expect(Object.keys(after)).toEqual(["files.py"]);
    expect(after["files.py"]).toContain(`def load(path: str, page_ref: str = "") -> str:
    if page_ref:
        return read_page(page_ref)
    return paginate(open(path).read(), "read", guide=True)`);
  });

  test("is left when other code calls it", async () => {
    const other = "from files import load\nprint(load('a'))\n";
    expect(await fixed({ ...files, "other.py": other })).toContain("line 2 of other.py uses it too");
  });
});

test("a Python class that takes a dictionary and returns MCP blocks is fixed", async () => {
  const text = `from mcp.types import TextContent, Tool


class ReadToolHandler(ToolHandler):
    def __init__(self):
        super().__init__("read")

    def get_tool_description(self):
        return Tool(name=self.name, description="Read", inputSchema={"type": "object", "properties": {"path": {}}})

    def run_tool(self, args: dict):
        return [TextContent(type="text", text=open(args.get("path")).read())]
`;
  const { "tools.py": after } = await fixed({ "tools.py": text });
  expect(after).toContain('return [TextContent(type="text", text=read_page(args["page_ref"]))]');
  expect(after).toContain('text=paginate(open(args.get("path")).read(), "read", guide=True)');
});

describe("a table of handlers whose caller is in another file", () => {
  const project = (handler) => ({
    "definitions.ts": `import { z } from "zod";
export const TOOLS = [{ name: "read", description: "Reads.", inputSchema: z.object({ path: z.string() }) }];\n`,
    "handlers.ts": `import { TOOLS } from "./definitions.js";
export const TOOL_HANDLERS = { read: ${handler} };\n`,
  });

  test("is fixed where the handler takes the schema's own keys", async () => {
    expect((await fixed(project(`async ({ path }) => (${REPLY})`)))["handlers.ts"]).toContain(
      "readPage(page_ref)",
    );
  });

  test.each(["page", "artifact"])("is declined as %s where the arguments come wrapped", async (kind) => {
    for (const handler of [
      `async ({ params }) => { const { path } = params; return ${REPLY}; }`,
      `async (args) => { const { path } = args.params; return ${REPLY}; }`,
    ])
      expect(await fixed(project(handler), kind)).toContain(
        "not plain how its function is given its arguments",
      );
  });
});
