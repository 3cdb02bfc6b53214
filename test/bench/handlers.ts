// npm run bench: how long the diagnostics of one generated 2,000-line file take, warm.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { HandlerService } from "../../src/handlers/service";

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

async function main() {
  const service = new HandlerService(resolve("dist"));
  for (const { path, text } of CASES) {
    const tools = text.match(/registerTool\(|@mcp\.tool/g)?.length ?? 0;
    const times: number[] = [];
    for (let run = 0; run < WARM_UP_RUNS + RUNS; run++) {
      const started = performance.now();
      // A different text each time, as when someone types in the middle of the file.
      const at = text.indexOf("\n", text.length / 2);
      const handlers = await service.inspect(path, text.slice(0, at) + " ".repeat(run) + text.slice(at));
      times.push(performance.now() - started);
      assert.equal(handlers.filter(({ faults }) => faults.length > 0).length, tools);
    }
    const median = times.slice(WARM_UP_RUNS).sort((a, b) => a - b)[(RUNS - 1) / 2];
    console.log(
      `${basename(path)}: ${text.split("\n").length - 1} lines, ${tools} tools: median ${median.toFixed(2)} ms ` +
        `(${median < TARGET_MS ? "under" : "OVER"} ${TARGET_MS} ms), first run ${times[0].toFixed(0)} ms`,
    );
  }
}

void main();
