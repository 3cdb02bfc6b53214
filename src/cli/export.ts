import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { prepareExport } from "../export/export-turn";
import type { ExportFacts, ExportTarget } from "../export/types";
import { summaryPreviewText } from "../export/wording";
import type { LoadedTranscript } from "../reading/transcript";
import { InputError } from "../model/input-error";
import { INTERRUPTED, keyFromEnvironment, withStatus } from "./api-call";
import { parseTokens } from "./options";
import { claimOutput } from "./output-file";
import { inert } from "./terminal";

export interface ExportOptions {
  export?: string;
  turn?: number;
  model?: string;
  realSummary?: boolean;
  summaryModel?: string;
  force?: boolean;
}

export function addExportOptions(command: Command): Command {
  return command
    .option("--export <out>", "write one turn's request, with the strategy applied, to this file")
    .option("--turn <n>", "the turn to export; without it, the peak", parseTokens)
    .option("--model <id>", "the model that the request names, if not the turn's own")
    .option(
      "--real-summary",
      "have Claude write the summary: a billed call, with the key in ANTHROPIC_API_KEY",
    )
    .option("--summary-model <id>", "the Claude model that writes it")
    .option("--force", "replace that file if it exists");
}

export function checkExportOptions({
  export: out,
  turn,
  model,
  realSummary,
  summaryModel,
  force,
}: ExportOptions): void {
  if (out === "" || out === "-") throw new InputError("--export needs the name of a file.");
  if (!out && (turn ?? model ?? realSummary ?? force))
    throw new InputError("--turn, --model, --real-summary and --force need --export.");
  if (summaryModel && !realSummary) throw new InputError("--summary-model needs --real-summary.");
}

/** Undefined without --export, and after Ctrl+C. */
export async function exportRequest(
  loaded: LoadedTranscript,
  target: ExportTarget,
  { export: file, turn, model, realSummary, summaryModel, force }: ExportOptions,
): Promise<(ExportFacts & { file: string; notes: string[] }) | undefined> {
  if (!file) return undefined;
  const job = await prepareExport(
    loaded,
    { ...target, turn, model, summaryModel },
    process.env.ANTHROPIC_BASE_URL ?? "",
  );
  // A request has no place for a mark, so an earlier export cannot be told from the user's own file.
  const write = await claimOutput(file, loaded.transcript, async () => force ?? agreesToReplace(file));

  const preview = realSummary ? job.previewSummary() : null;
  const apiKey = preview ? keyFromEnvironment() : undefined;
  if (preview && apiKey) console.error(inert(summaryPreviewText(preview)));
  else if (realSummary)
    console.error(
      `${preview ? "ANTHROPIC_API_KEY is not set" : "This turn needs no summary"}, so nothing was sent.`,
    );

  const outcome = await withStatus("Summarising", (options) => job.run(apiKey, options));
  if (outcome.status === "failed")
    throw new InputError(`The summary failed: ${outcome.message} Nothing was written.`);
  if (outcome.status === "cancelled") {
    process.exitCode = INTERRUPTED;
    console.error("The summary was cancelled, and may be billed in part. Nothing was written.");
    return undefined;
  }
  write({ content: outcome.json, mode: 0o600 });
  return { file, ...outcome.facts, notes: outcome.notes };
}

async function agreesToReplace(file: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${inert(file)} exists. Replace it? [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
