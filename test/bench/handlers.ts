// npm run bench: the CPU time of one generated 2,000-line file's diagnostics, warm, and of commands on large inputs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { HandlerService } from "../../src/handlers/service";
import { cpuMs, median, report } from "./figures";

const LINES = 2000;
const WARM_UP_RUNS = 15;
const RUNS = 41;
const TARGET_MS = 50;

const typescriptTool = (n: number) => `
async function load${n}(id: string, section?: string): Promise<string> {
  const text = await readFile(join("documents", "${n}", id), "utf8");
  if (section === undefined) return text;
  return text.split("\\n## ").filter((part) => part.startsWith(section)).join("\\n");
}

server.registerTool(
  "read_${n}",
  {
    description: "Read a document from shelf ${n}.",
    inputSchema: { id: z.string(), section: z.string().optional() },
  },
  async ({ id, section }) => {
    if (id.includes("..")) throw new Error("Not a document id.");
    const text = await load${n}(id, section);
    return { content: [{ type: "text", text${n % 2 ? ": text.slice(0, 4000)" : ""} }] };
  },
);
`;

const pythonTool = (n: number) => `
def load_${n}(name: str, section: str | None) -> str:
    text = (Path("documents") / "${n}" / name).read_text()
    if section is None:
        return text
    return "\\n".join(part for part in text.split("\\n## ") if part.startswith(section))


@mcp.tool()
def read_${n}(name: str, section: str | None = None) -> str:
    """Read a document from shelf ${n}.

    Args:
        name: The document's file name.
    """
    if ".." in name:
        raise ValueError("Not a document name.")
    text = load_${n}(name, section)
    return text${n % 2 ? "[:4000]" : ""}
`;

const importingTool = (n: number) => `
server.registerTool(
  "list_${n}",
  {
    description: "List the documents on shelf ${n}.",
    inputSchema: { owner: z.string() },
  },
  async ({ owner }) => {
    const documents = await client.list${n}(owner);
    return reply(documents);
  },
);
`;

const CLIENT = `export const reply = (value: unknown) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
export class Client {
  async request(path: string) {
    const response = await fetch(\`http://127.0.0.1\${path}\`);
    return response.json();
  }
${Array.from({ length: LINES / 10 }, (_, n) => `  list${n}(owner: string) {\n    return this.request(\`/shelves/${n}?owner=\${owner}\`);\n  }\n`).join("")}}
`;
const folder = mkdtempSync(join(tmpdir(), "bench-handlers-"));
writeFileSync(join(folder, "client.ts"), CLIENT);
process.on("exit", () => rmSync(folder, { recursive: true }));

const plainFunction = (n: number) => `
export function total${n}(rows: { price: number; count: number }[]): number {
  return rows.reduce((sum, { price, count }) => sum + price * count, ${n});
}
`;

function generate(head: string, piece: (n: number) => string) {
  const count = Math.ceil(LINES / (piece(0).split("\n").length - 1));
  return head + Array.from({ length: count }, (_, n) => piece(n)).join("");
}

const CASES = [
  {
    path: "server.ts",
    text: generate(
      'import { readFile } from "node:fs/promises";\nimport { join } from "node:path";\n' +
        'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nimport { z } from "zod";\n' +
        'const server = new McpServer({ name: "shelves", version: "1" });\n',
      typescriptTool,
    ),
  },
  {
    path: "server.py",
    text: generate(
      'from pathlib import Path\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP("shelves")\n',
      pythonTool,
    ),
  },
  {
    path: join(folder, "importing.ts"),
    text: generate(
      'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nimport { z } from "zod";\n' +
        'import { Client, reply } from "./client.js";\nconst client = new Client();\n' +
        'const server = new McpServer({ name: "shelves", version: "1" });\n',
      importingTool,
    ),
  },
  { path: "totals.ts", text: generate("", plainFunction) },
];

const repeat = (count: number, piece: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => piece(n)).join("");
const headOf = (name: string) =>
  CASES.find(({ path }) => basename(path) === name)!.text.split("\n\n")[0] + "\n";

/** 47 MB in 50 packages of both languages. Each has 10 tools in two files, and 186 other modules. */
function monorepo(): Record<string, string> {
  const files: Record<string, string> = {};
  for (let n = 0; n < 50; n++) {
    const isPython = n % 2 === 1;
    const [folder, extension] = [`packages/p${n}`, isPython ? "py" : "ts"];
    files[`${folder}/${isPython ? "pyproject.toml" : "package.json"}`] = isPython ? "" : `{"name":"p${n}"}`;
    for (const name of ["server", "admin"])
      files[`${folder}/src/${name}.${extension}`] =
        headOf(`server.${extension}`) + repeat(5, isPython ? pythonTool : typescriptTool);
    for (let m = 0; m < 186; m++)
      files[`${folder}/src/lib/m${m}.${extension}`] = isPython
        ? `from .m${m + 1} import total0\n${repeat(63, (k) => `\n\ndef total${k}(rows):\n    return sum(row.price * row.count for row in rows) + ${k}\n`)}`
        : `import "./m${m + 1}";\n${repeat(32, plainFunction)}`;
  }
  return files;
}

/** CPU time, of all threads, since the clock would also count whatever else the machine does. */
function run(files: Record<string, string>, ...args: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "handlers-bench-"));
  const probe = 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));';
  for (const [path, text] of Object.entries({ ...files, ".git/probe.cjs": probe })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ["-r", "./.git/probe.cjs", resolve("dist/cli.js"), ...args],
    { cwd: folder, env: { HOME: folder }, encoding: "utf8", maxBuffer: 1e8 },
  );
  rmSync(folder, { recursive: true });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trimEnd().split("\n").at(-1)!);
  const usage = `${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, ${(maxRSS / 1e3).toFixed(0)} MB`;
  return { stdout, stderr, usage };
}

function timeHandlers(name: string, tools: number, files: Record<string, string>) {
  const { stdout, usage } = run(files, "handlers", ".", "--json");
  assert.equal(JSON.parse(stdout).handlers.filter(({ fixable }) => fixable).length, tools);
  const size = Object.values(files).reduce((sum, { length }) => sum + length, 0) / 1e6;
  console.log(`handlers, ${name}: ${size.toFixed(1)} MB, ${tools} tools: ${usage}`);
}

const typescriptServer = (tools: number) => ({
  "server.ts": headOf("server.ts") + repeat(tools, typescriptTool),
});

async function main() {
  timeHandlers("one TypeScript file", 300, typescriptServer(300));
  timeHandlers("one Python file", 300, { "server.py": headOf("server.py") + repeat(300, pythonTool) });
  timeHandlers("a monorepo", 500, monorepo());
  const checked = run(typescriptServer(300), "check", ".");
  assert.match(checked.stdout, /read_299/);
  console.log(`check, one TypeScript file, 300 tools: ${checked.usage}`);
  for (const tools of [30, 100]) {
    const { stderr, usage } = run(typescriptServer(tools), "fix", ".", "--all");
    assert.ok(stderr.includes(`This fixes ${tools} of ${tools} `));
    console.log(`fix --all, one TypeScript file, ${tools} tools: ${usage}`);
  }

  const service = new HandlerService(resolve("dist"));
  for (const { path, text } of CASES) {
    const tools = text.match(/registerTool\(|@mcp\.tool/g)?.length ?? 0;
    const times: number[] = [];
    for (let round = 0; round < WARM_UP_RUNS + RUNS; round++) {
      const started = cpuMs();
      // A different text each time, as when someone types in the middle of the file.
      const at = text.indexOf("\n", text.length / 2);
      const handlers = await service.inspect(path, text.slice(0, at) + " ".repeat(round) + text.slice(at));
      times.push(cpuMs() - started);
      assert.equal(handlers.filter(({ faults }) => faults.length > 0).length, tools);
    }
    report(
      `CPU of a keystroke in ${basename(path)}, ${tools} tools`,
      median(times.slice(WARM_UP_RUNS)),
      TARGET_MS,
    );
  }
}

void main();
