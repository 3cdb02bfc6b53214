// Synthetic files with one tool, `read`, around a body, and their fixes.
import { join } from "node:path";
import { HandlerService } from "../../src/handlers/service";
import { scratchFolder } from "../support/transcripts";

export const service = new HandlerService(join(import.meta.dirname, "../../dist"));

export async function fixesOf([name, text], { project = {}, pageTokens = 2000 } = {}) {
  const path = join(scratchFolder({ ...project, [name]: text }), name);
  const [{ anchor }] = await service.inspect(path, text);
  const fixes = await service.fixes(path, text, { offset: anchor.start, pageTokens });
  return fixes.map((fix) => ({
    ...fix,
    path,
    text: fix.rewrite?.edits.reduceRight(
      (all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end),
      text,
    ),
  }));
}
export const paged = async (tool, options?) =>
  (await fixesOf(tool, options)).find(({ kind }) => kind === "page");

const indent = (code, by) => code.replace(/^(?=.)/gm, by);

export const typescript = (body, above = "") => [
  "tools.ts",
  `import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";
${above}
export const read = betaZodTool({
  name: "read",
  inputSchema: z.object({ path: z.string() }),
  run: async ({ path }) => {
${indent(body, "    ")}
  },
});
`,
];

export const python = (body, above = "", parameter = "", returns = "str") => [
  "server.py",
  `from mcp.server.fastmcp import FastMCP
${above}
mcp = FastMCP("synthetic")


@mcp.tool()
def read(path: str${parameter && `, ${parameter}`}) -> ${returns}:
${indent(body, "    ")}
`,
];

export const mcp = (result, options = "", above = "") => [
  "server.ts",
  `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
${above}
const server = new McpServer({ name: "synthetic", version: "1" });
server.registerTool("read", { inputSchema: { path: z.string() }, ${options} }, async ({ path }) => {
  const rows = JSON.parse(await readFile(path, "utf8"));
  return ${result};
});
`,
];
