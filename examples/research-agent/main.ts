// npx tsx examples/research-agent/main.ts [--out FILE]
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import Anthropic from "@anthropic-ai/sdk";
import { research } from "./agent";
import { writeLibrary } from "./documents/library";
import { documentsFolder, reportFile, scratchFolder } from "./scratch";
import { startStandIn } from "./stand-in/server";

const SYNTHETIC =
  "This transcript is synthetic: a scripted stand-in played the model and counted the tokens, and the documents are generated.";

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { out: { type: "string" } } });
  const transcriptFile = values.out ?? join(scratchFolder, "transcript.json");
  await writeLibrary(documentsFolder);

  const standIn = process.env.ANTHROPIC_API_KEY ? undefined : await startStandIn();
  if (standIn) console.log("ANTHROPIC_API_KEY is not set, so a scripted stand-in plays the model.");
  const client = standIn ? new Anthropic({ baseURL: standIn.url, apiKey: "stand-in" }) : new Anthropic();

  try {
    let turn = 0;
    for await (const transcript of research(client)) {
      const saved = standIn ? { synthetic: SYNTHETIC, ...transcript } : transcript;
      await writeFile(transcriptFile, `${JSON.stringify(saved, null, 2)}\n`);
      console.log(`Finished turn ${++turn}`);
    }
  } finally {
    await standIn?.close();
  }
  console.log(`Report: ${reportFile}\nTranscript: ${transcriptFile}`);
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
