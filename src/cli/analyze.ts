import { Option, type Command } from "commander";
import { buildReport } from "../analysis/report";
import { loadTranscript } from "../load/transcript";
import { InputError } from "../model/input-error";
import { writeHtml } from "./html";
import { budgetsFor, parseTokens } from "./options";
import { newestRun } from "./runs";
import { inert, printJson } from "./terminal";
import { textReport } from "./text-report";

interface AnalyzeOptions {
  json?: boolean;
  budget?: number;
  html?: string;
  includeText?: boolean;
}

export function addAnalyzeCommand(program: Command): void {
  program
    .command("analyze")
    .description("show what filled the context at each turn")
    .argument("[file]", "a transcript; without one, this folder's newest run")
    .option("--json", "print the report as JSON")
    .addOption(new Option("--budget <tokens>", "the budget for one tool result").argParser(parseTokens))
    .option("--html <out>", "also write the chart as one self-contained page")
    .option("--include-text", "put message text in that page")
    .action(analyze);
}

async function analyze(named: string | undefined, options: AnalyzeOptions): Promise<void> {
  if (options.includeText && options.html === undefined) throw new InputError("--include-text needs --html.");
  const file = named ?? (await newestRun());
  if (named === undefined) console.error(`Reading the newest run: ${inert(file)}`);
  const budgets = await budgetsFor(file, { toolResult: options.budget });
  const loaded = await loadTranscript(file);
  if (options.html !== undefined)
    await writeHtml(options.html, loaded, budgets, options.includeText === true);
  if (options.json) printJson(buildReport(loaded.transcript, budgets));
  else console.log(textReport(loaded.transcript, budgets));
  if (options.html !== undefined) console.error(`Wrote ${options.html}`);
}
