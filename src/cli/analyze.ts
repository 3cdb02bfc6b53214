import { Option, type Command } from "commander";
import { buildReport } from "../analysis/report";
import { isFolder } from "../runs/read-each";
import { InputError } from "../model/input-error";
import type { CountOptions } from "./count";
import { loadInput } from "./input";
import { budgetsFor, parseTokens } from "./options";
import { inert, printLargeJson } from "./terminal";

interface AnalyzeOptions extends CountOptions {
  count?: boolean;
  json?: boolean;
  rows?: boolean;
  turns?: boolean;
  use?: boolean;
  byKind?: boolean;
  budget?: number;
  html?: string;
  includeText?: boolean;
  force?: boolean;
}

export function addAnalyzeCommand(program: Command): void {
  program
    .command("analyze")
    .description("show what filled the context at each turn, or rank the tools of many runs")
    .argument(
      "[file]",
      "a transcript, a folder of them, or - for standard input; without one, this folder's newest run",
    )
    .option("--json", "print the report as JSON")
    .addOption(
      new Option("--rows", "print one line of JSON for each tool result").conflicts(["html", "count"]),
    )
    .option("--turns", "with --rows, print one line for each turn instead")
    .addOption(
      new Option("--use", "find the lines of each large result that the agent later used").conflicts("rows"),
    )
    .addOption(
      new Option("--by-kind", "for a folder, rank read, Read and read_file as one tool").conflicts("rows"),
    )
    .addOption(new Option("--budget <tokens>", "the budget for one tool result").argParser(parseTokens))
    .option("--html <out>", "also write the chart as one self-contained page")
    .option("--include-text", "put message text in that page")
    .option("--force", "let that page replace a file that is not one of our pages")
    .option("--count", "send one turn to Anthropic's token counter, with the key in ANTHROPIC_API_KEY")
    .addOption(new Option("--turn <n>", "the turn to count; without it, the peak").argParser(parseTokens))
    .option("--model <id>", "the Claude model to count for, if the transcript names none")
    .action(analyze);
}

/** What only a flag needs is imported on use, which spares every other run its loading time. */
async function analyze(named: string | undefined, options: AnalyzeOptions): Promise<void> {
  if (options.includeText && options.html === undefined) throw new InputError("--include-text needs --html.");
  if (options.force && options.html === undefined) throw new InputError("--force needs --html.");
  if (options.turns && !options.rows) throw new InputError("--turns needs --rows.");
  for (const flag of ["turn", "model"] as const)
    if (options[flag] !== undefined && !options.count) throw new InputError(`--${flag} needs --count.`);
  const file = named ?? (await (await import("./runs")).newestRun());
  if (named === undefined) console.error(`Reading the newest run: ${inert(file)}`);
  const flags = { toolResult: options.budget };
  if (options.rows) return (await import("./many-runs")).printRows(file, flags, options.turns === true);
  if (file !== "-" && (await isFolder(file))) {
    for (const flag of ["html", "count", "use"] as const)
      if (options[flag] !== undefined)
        throw new InputError(`--${flag} needs one transcript, and ${file} is a folder.`);
    return (await import("./many-runs")).analyzeFolder(file, flags, options);
  }
  if (options.byKind) throw new InputError("--by-kind needs a folder.");
  const budgets = await budgetsFor(file, flags);
  const read = await loadInput(file);
  const writeHtml =
    options.html === undefined
      ? undefined
      : await (await import("./html")).claimHtml(options.html, read.transcript, options);
  const { loaded, count } = options.count
    ? await (await import("./count")).countForReport(read, options)
    : { loaded: read, count: undefined };
  await writeHtml?.(loaded, budgets);
  const transcript = options.use
    ? await (await import("../reading/with-use")).withUse(loaded)
    : loaded.transcript;
  if (options.json) await printLargeJson({ ...buildReport(transcript, budgets), count });
  else {
    const { text, overBudget } = (await import("./text-report")).textReport(transcript, budgets);
    console.log(text);
    const handlers =
      overBudget.length > 0 ? await (await import("./fat-handlers")).handlerSection(overBudget, budgets) : [];
    if (handlers.length > 0) console.log(["", ...handlers].join("\n"));
    if (count) console.log(`\n${(await import("./count")).countSection(count)}`);
  }
  if (options.html !== undefined) console.error(`Wrote ${options.html}`);
}
