// Synthetic files with one tool, `read`, around a body.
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
