// Written the way first drafts usually are: `search` and `read` put no limit on what they return.
import { appendFile, readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";
import { documentsFolder, reportFile } from "./scratch";

const search = betaZodTool({
  name: "search",
  description: "Find the documents whose title contains every word of the query.",
  inputSchema: z.object({ query: z.string().describe("A few words, such as 'heat pump'") }),
  run: async ({ query }) => {
    const words = query.toLowerCase().split(/\s+/);
    const matches = [];
    for (const file of (await readdir(documentsFolder)).sort()) {
      const text = await readFile(join(documentsFolder, file), "utf8");
      const title = /^# (.*)/.exec(text)?.[1] ?? "";
      if (words.every((word) => title.toLowerCase().includes(word))) {
        matches.push({ id: basename(file, ".md"), title, text });
      }
    }
    return JSON.stringify(matches);
  },
});

const read = betaZodTool({
  name: "read",
  description: "Read one document.",
  inputSchema: z.object({
    id: z
      .string()
      .regex(/^doc-\d+$/)
      .describe("A document id, such as doc-007"),
  }),
  run: async ({ id }) => {
    return await readFile(join(documentsFolder, `${id}.md`), "utf8");
  },
});

const writeSection = betaZodTool({
  name: "write_section",
  description: "Add a section to the end of the report.",
  inputSchema: z.object({
    heading: z.string(),
    text: z.string().describe("The section's body, in Markdown"),
  }),
  run: async ({ heading, text }) => {
    await appendFile(reportFile, `## ${heading}\n\n${text}\n\n`);
    return `Saved the section "${heading}" (${text.length} characters).`;
  },
});

export const tools = [search, read, writeSection];
