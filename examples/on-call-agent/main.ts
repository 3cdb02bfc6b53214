// npx tsx examples/on-call-agent/main.ts
import { rmSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import { startStandIn } from "../research-agent/stand-in/server";
import { folder } from "./data";
import { investigate } from "./script";
import { tools } from "./tools";

async function main(): Promise<void> {
  const standIn = await startStandIn(investigate);
  try {
    const { content } = await new Anthropic({
      baseURL: standIn.url,
      apiKey: "stand-in",
    }).beta.messages.toolRunner({
      model: "claude-sonnet-4-5",
      tools,
      messages: [{ role: "user", content: "One checkout failed last night. Why?" }],
      max_tokens: 1024,
      thread: false,
    });
    for (const block of content) if (block.type === "text") console.log(block.text);
    const sent = standIn.reported.reduce((sum, usage) => sum + usage.input_tokens, 0);
    console.log(`${standIn.reported.length} turns, ${sent} tokens sent. A script played the model.`);
  } finally {
    await standIn.close();
    rmSync(folder, { recursive: true });
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
