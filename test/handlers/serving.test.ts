// Synthetic projects, in which one file binds a server and another registers a tool.
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/transcripts";
import { service } from "./tools";

/** Of the tool in the first file. */
async function verdictOf(files) {
  const [[name, text]] = Object.entries(files);
  const folder = scratchFolder({ "package.json": "{}", "pyproject.toml": "", ...files });
  const [{ verdict }] = await service.inspect(join(folder, name), text);
  return verdict;
}

const IMPORTS = `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { boundServer } from "./paging.js";
`;
const BOUND = "boundServer(new McpServer(info))";
const READ = 'async ({ path }) => ({ content: [{ type: "text", text: await readFile(path, "utf8") }] })';
const on = (server) => `${server}.registerTool("read", { inputSchema: { path: z.string() } }, ${READ});`;
const IMPORTED = `import { server } from "./main.js";\n${on("server")}`;
const PASSED = `export function register(server) { ${on("server")} }`;
const main = (code) => `${IMPORTS}import { register } from "./tools.js";\n${code}`;
const OWN = `export const register = defineTool({ name: "read", description: "Read", schema, handler: ${READ} });`;

test.each([
  ["imported", "paged", IMPORTED, main(`export const server = ${BOUND};`)],
  [
    "bound later",
    "paged",
    IMPORTED,
    main("export const server = new McpServer(info);\nboundServer(server);"),
  ],
  ["passed", "paged", PASSED, main(`const make = () => ${BOUND};\nregister(make());`)],
  [
    "passed in an object",
    "paged",
    PASSED.replace("(server)", "({ server })"),
    main(`register({ server: ${BOUND} });`),
  ],
  [
    "kept in a field",
    "paged",
    `export class register { constructor(server) { this.server = server; } add() { ${on("this.server")} } }`,
    main(`new register(${BOUND}).add();`),
  ],
  [
    "passed by a loop",
    "paged",
    PASSED,
    main(`const server = ${BOUND};\nfor (const add of [register]) add(server);`),
  ],
  ["reached by the project's own code", "paged", OWN, main(`serve(${BOUND}, [register]);`)],
  [
    "another one",
    "unbounded",
    IMPORTED,
    main(`export const server = new McpServer(info);\nconst b = ${BOUND};`),
  ],
  ["one of two", "unbounded", PASSED, main(`register(${BOUND});\nregister(new McpServer(info));`)],
  [
    "also a library's",
    "unbounded",
    PASSED,
    main(`register(${BOUND});\nhandle((server) => register(server));`),
  ],
  ["either of two", "unbounded", OWN, main(`serve(${BOUND}, new McpServer(info), [register]);`)],
  ["in another program", "unbounded", PASSED, `${IMPORTS}const server = ${BOUND};`],
  [
    "bound, behind a cut",
    "lossy",
    IMPORTED.replace('await readFile(path, "utf8")', "($&).slice(0, 4000)"),
    main(`export const server = ${BOUND};`),
  ],
])("a tool whose server is %s is %s", async (_, verdict, tools, text) => {
  expect(await verdictOf({ "tools.ts": tools, "main.ts": text })).toBe(verdict);
});

const PYTHON = "from fastmcp import FastMCP\nfrom paging import bound_server\n";
const TOOL = "@mcp.tool()\ndef read(path: str) -> str:\n    return open(path).read()\n";

test.each([
  ["imported", "paged", `from main import mcp\n${TOOL}`, 'mcp = bound_server(FastMCP("a"))'],
  [
    "passed by keyword",
    "paged",
    `def register(mcp):\n${TOOL.replace(/^(?=.)/gm, "    ")}`,
    'import tools\ntools.register(mcp=bound_server(FastMCP("a")))',
  ],
  [
    "mounted",
    "paged",
    `from fastmcp import FastMCP\nmcp = FastMCP("b")\n${TOOL}`,
    'from tools import mcp\napp = bound_server(FastMCP("a"))\napp.mount(mcp)',
  ],
  [
    "another one",
    "unbounded",
    `from main import mcp\n${TOOL}`,
    'mcp = FastMCP("a")\nb = bound_server(FastMCP("b"))',
  ],
])("a Python tool whose server is %s is %s", async (_, verdict, tools, text) => {
  expect(await verdictOf({ "tools.py": tools, "main.py": PYTHON + text })).toBe(verdict);
});
