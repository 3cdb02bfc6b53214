import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";
import { folder } from "./data";

const read = betaZodTool({
  name: "read",
  description: "Read one of the shop's files.",
  inputSchema: z.object({ file: z.enum(["checkout.log", "orders.json", "rules.ts"]) }),
  run: async ({ file }) => {
    return await readFile(join(folder, file), "utf8");
  },
});

export const tools = [read];
