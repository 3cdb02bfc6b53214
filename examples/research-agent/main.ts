// Runs the agent once. Flags: [--stand-in] [--out FILE [--force]]
import { readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import Anthropic from "@anthropic-ai/sdk";
import { research } from "./agent";
import { writeLibrary } from "./documents/library";
import { documentsFolder, reportFile, scratchFolder } from "./scratch";
import { startStandIn } from "./stand-in/server";

const SYNTHETIC =
  "This transcript is synthetic: a scripted stand-in played the model and counted the tokens, and the documents are generated.";

/** A run of the stand-in can be made again for free. Nothing else can. */
function wouldLoseData(file: string): boolean {
  if (!statSync(file, { throwIfNoEntry: false })?.size) return false;
  return !readFileSync(file, "utf8").slice(0, 200).includes(SYNTHETIC);
}

/** Through a draft, so that an interrupted run keeps its earlier turns. */
function save(file: string, text: string): void {
  const old = statSync(file, { throwIfNoEntry: false });
  if (old && !old.isFile()) return writeFileSync(file, text);
  const target = old ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}`;
  try {
    writeFileSync(draft, text, { mode: old?.mode });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Under `context-budget record`, calls go by way of the recorder, which is told where the stand-in listens. */
function standInClient(url: string): Anthropic {
  return new Anthropic({
    baseURL: process.env.CONTEXT_BUDGET_RECORDER ?? url,
    defaultHeaders: { "x-context-budget-stand-in": new URL(url).port },
    apiKey: "stand-in",
    authToken: null,
  });
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { out: { type: "string" }, force: { type: "boolean" }, "stand-in": { type: "boolean" } },
  });
  const transcriptFile = values.out ?? join(scratchFolder, "transcript.json");
  if (!values.force && wouldLoseData(transcriptFile)) {
    console.error(`${transcriptFile} exists. Choose another name, or replace it with --force.`);
    process.exitCode = 2;
    return;
  }
  await writeLibrary(documentsFolder);

  const standIn = process.env.ANTHROPIC_API_KEY && !values["stand-in"] ? undefined : await startStandIn();
  if (standIn)
    console.log("A scripted stand-in plays the model, so this run is synthetic and costs nothing.");
  const client = standIn ? standInClient(standIn.url) : new Anthropic();

  try {
    let turn = 0;
    for await (const transcript of research(client)) {
      const saved = standIn ? { synthetic: SYNTHETIC, ...transcript } : transcript;
      save(transcriptFile, `${JSON.stringify(saved, null, 2)}\n`);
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
