// Verdicts where types do not say which code runs, or a test stands in the way. All code here is synthetic.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/transcripts";
import { python, service, typescript } from "./tools";

async function inspect([name, text], project = {}) {
  const folder = scratchFolder({ "package.json": "{}", ...project, [name]: text });
  const [handler] = await service.inspect(join(folder, name), text);
  return handler;
}
const verdictOf = async (...args) => (await inspect(...args)).verdict;

describe("a method that is called on an interface or a container", () => {
  const viaShelf = (call) => typescript(`return JSON.stringify(await services.shelf.${call});`);
  const shelf = (body) => ({
    "shelf.ts": `export class DiskShelf implements Shelf {\n  async ledgerOf(path) {\n    ${body}\n  }\n}`,
  });
  const READS = 'return readFile(path, "utf8");';

  test("is flagged for what the project's method of that name reads", async () => {
    const { verdict, faults } = await inspect(viaShelf("ledgerOf(path)"), shelf(READS));
    expect([verdict, faults[0].cause.path, faults[0].line]).toEqual([
      "unbounded",
      expect.stringMatching(/shelf\.ts$/),
      3,
    ]);
    const ledger = "class Disk:\n    def ledger_of(self, path):\n        return open(path).read()\n";
    expect(await verdictOf(python("return services.shelf.ledger_of(path)"), { "disk.py": ledger })).toBe(
      "unbounded",
    );
  });

  test.each([
    ["gives fixed text", 'return "ok";'],
    ["asks for a limited amount", 'return (await fetch("http://127.0.0.1/rows?limit=5")).json();'],
    ["cuts, which a fix would then remove", 'return (await readFile(path, "utf8")).slice(0, 4000);'],
  ])("stays unknown where that method %s", async (_what, body) => {
    expect(await verdictOf(viaShelf("ledgerOf(path)"), shelf(body))).toBe("unknown");
  });

  test("is not taken for the project's when it is a package's", async () => {
    const tool = typescript(
      "return JSON.stringify(await acme.ledgerOf(path));",
      'import { acme } from "acme";',
    );
    expect(await verdictOf(tool, shelf(READS))).toBe("unknown");
  });
});

describe("a function that branches on a name", () => {
  const RUN = `async function run(action, path) {
  switch (action) {
    case "ping": return "pong";
    case "show": return readFile(path, "utf8");
    case "other":
    default: return readFile(path, "utf8");
  }
}`;
  const RUN_PY = `def run(action, path):
    if action == "ping":
        text = "pong"
    elif action == "show":
        text = open(path).read()
    return text`;

  test.each([
    ['"ping"', "bounded"],
    ['"show"', "unbounded"],
    ["path", "unbounded"],
  ])("with %s gives a result that is %s", async (action, verdict) => {
    expect(await verdictOf(python(`return run(${action}, path)`, RUN_PY))).toBe(verdict);
  });

  test("reaches its default with any name", async () => {
    expect(await verdictOf(typescript('return run("unlisted", path);', RUN))).toBe("unbounded");
  });
});

describe("a test of length", () => {
  const reading = (rest) => typescript(`let text = await readFile(path, "utf8");\n${rest}`);

  test.each([
    ["throws", 'if (text.length > 8000) throw new Error("Too long");\nreturn text;', "unknown"],
    [
      "answers instead",
      'const size = text.length;\nif (size > maxChars) return "Narrow it.";\nreturn text;',
      "unknown",
    ],
    ["replaces the text", 'if (text.length > 8000) text = "Narrow it.";\nreturn text;', "unknown"],
    ["cuts", "if (text.length > 8000) text = text.slice(0, 8000);\nreturn text;", "lossy"],
    [
      "keeps the end",
      "if (text.length > 8000) text = note + text.slice(-8000 + note.length);\nreturn text;",
      "lossy",
    ],
    ["only warns", 'if (text.length > 8000) console.warn("Long");\nreturn text;', "unbounded"],
    [
      "allows megabytes",
      'if (text.length > 5_000_000) throw new Error("Too long");\nreturn text;',
      "unbounded",
    ],
    [
      "holds only at times",
      'if (strict && text.length > 8000) throw new Error("Long");\nreturn text;',
      "unbounded",
    ],
    [
      "comes too late",
      'if (path) return text;\nif (text.length > 8000) throw new Error("Long");\nreturn "";',
      "unbounded",
    ],
  ])("that %s", async (_what, rest, verdict) => {
    expect(await verdictOf(reading(rest))).toBe(verdict);
  });

  test.each([
    ["len(names) < 100", "bounded"],
    ["len(names) < 100 or name", "unbounded"],
  ])("%s, around what a loop gathers", async (condition, verdict) => {
    const body = `names = []\nfor name in os.listdir(path):\n    if ${condition}:\n        names.append(name)\nreturn str(names)`;
    expect(await verdictOf(python(body, "import os"))).toBe(verdict);
  });
});

test.each(["rows.concat(page.rows)", "[...rows, ...page.rows]"])(
  "pages joined by %s are unbounded",
  async (joined) => {
    const body = `let rows = [], next;
do {
  const page = await (await this.fetch(\`http://127.0.0.1/rows?limit=20&after=\${next}\`)).json();
  rows = ${joined};
  next = page.next;
} while (next);
return JSON.stringify(rows);`;
    expect(await verdictOf(typescript(body))).toBe("unbounded");
  },
);

test("a file in base64 is not called bounded where it stands in text", async () => {
  const body = 'return JSON.stringify({ data: (await readFile(path)).toString("base64") });';
  expect(await verdictOf(typescript(body))).toBe("unknown");
});

test("a browser's page is no page number", async () => {
  const body = "const page = await open(path);\nreturn (await render(page).content()).slice(0, 4000);";
  expect(await verdictOf(typescript(body, 'import { open, render } from "playwright";'))).toBe("lossy");
});

test("an index file may import from itself", async () => {
  const [, text] = typescript(
    "return load(path);",
    'export { load } from "./load";\nimport { load } from "./";',
  );
  const load = 'export const load = (path) => readFile(path, "utf8");';
  expect(await verdictOf(["index.ts", text], { "load.ts": load })).toBe("unbounded");
});

test("a definition whose code is nowhere is listed as unknown, and its fix says why it declines", async () => {
  const text = `export const TOOLS = [
  { name: "show", description: "Shows.", inputSchema: { type: "object", properties: {} } },
];`;
  const path = join(scratchFolder({ "tools.ts": text }), "tools.ts");
  const [handler, another] = await service.inspect(path, text);
  expect([handler.tool, handler.verdict, another]).toEqual(["show", "unknown", undefined]);
  const [fix] = await service.fixes(path, text, { offset: handler.anchor.start, pageTokens: 2000 });
  expect(fix.reason).toContain("its code was not found");
});

describe("a definition that another file joins to its code", () => {
  const DEFINITION =
    '{ name: "show", description: "Shows.", inputSchema: { type: "object", properties: {} } }';
  const SHOW = 'async ({ path }) => ({ content: [{ type: "text", text: await readFile(path, "utf8") }] })';
  async function listed(files) {
    const folder = scratchFolder({ "package.json": "{}", ...files });
    const all = [];
    for (const [name, text] of Object.entries(files))
      all.push(...(await service.inspect(join(folder, name), text)));
    return all.map(({ tool, verdict }) => `${tool} ${verdict}`);
  }

  test.each([
    ["a spread", `export const tools = [{ ...show, handler: ${SHOW} }];`],
    ["its name", `const server = new McpServer({});\nserver.registerTool(show.name, show, ${SHOW});`],
  ])("by %s is listed once", async (_how, code) => {
    const files = {
      "show.ts": `export const show = ${DEFINITION};`,
      "server.ts": `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nimport { show } from "./show";\n${code}`,
    };
    expect(await listed(files)).toEqual(["show unbounded"]);
  });

  test("by a case on its module's member is traced", async () => {
    const files = {
      "tools.ts": `export const Show = ToolSchema.parse(${DEFINITION});`,
      "server.ts": `import * as tools from "./tools";
server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: args } }) => {
  switch (name) {
    case tools.Show.name:
      return { content: [{ type: "text", text: await readFile(args.path, "utf8") }] };
  }
});`,
    };
    expect(await listed(files)).toEqual(["show unbounded"]);
  });
});

test.each(['prefix + "show"', 'f"{prefix}_show"', 'with_prefix("show")'])(
  "a tool named %s is show",
  async (name) => {
    const text = `from fastmcp import FastMCP
def create(prefix):
    mcp = FastMCP()
    @mcp.tool(name=${name})
    def read(path):
        return open(path).read()`;
    expect(await inspect(["server.py", text])).toMatchObject({ tool: "show", verdict: "unbounded" });
  },
);

test("imports are followed in a project with an __init__.py at its top", async () => {
  const project = {
    "pyproject.toml": "",
    "__init__.py": "",
    "notes/__init__.py": "",
    "notes/disk.py": "def load(path):\n    return open(path).read()\n",
  };
  expect(await verdictOf(python("return disk.load(path)", "from notes import disk"), project)).toBe(
    "unbounded",
  );
});

test("a cache is judged by what fills it", async () => {
  const cache = "const readCache = (key) => readFileSync(key);";
  const tool = (url) => typescript(`return readCache(path) ?? (await fetch("${url}")).text();`, cache);
  expect(await verdictOf(tool("http://127.0.0.1/rows?limit=5"))).toBe("unknown");
  expect(await verdictOf(tool("http://127.0.0.1/rows"))).toBe("unbounded");
});

test.each([
  ["optional", '{ type: "number" } }', "unbounded"],
  ["required", '{ type: "number" } }, required: ["limit"]', "bounded"],
  ["said to have a default", '{ type: "number", description: "The default is 20." } }', "bounded"],
])("a limit that a JSON Schema has as %s", async (_how, rest, verdict) => {
  const text = `export const tools = [{
  name: "rows",
  description: "Gives rows.",
  input_schema: { type: "object", properties: { limit: ${rest} },
  run: async ({ limit }) => {
    let sql = "SELECT * FROM tides";
    if (limit) sql += " LIMIT " + limit;
    return JSON.stringify(await db.query(sql));
  },
}];`;
  expect(await verdictOf(["tools.ts", text])).toBe(verdict);
});

test.each([
  ["n_results=5", "bounded"],
  ["json_results=True", "unbounded"],
])("a list that is asked for with %s is %s", async (option, verdict) => {
  expect(await verdictOf(python(`return str(acme.list_tides(${option}))`, "from acme import acme"))).toBe(
    verdict,
  );
});
