import { Option, type Command } from "commander";
import { contextBudget, type Budgets } from "../analysis/budgets";
import { withModelSettings } from "../analysis/model-settings";
import { reportTurn } from "../analysis/report";
import { dollars, exactTokens, percentChange, runDollars, shortTokens } from "../analysis/wording";
import { InputError } from "../model/input-error";
import type { Thread } from "../model/transcript";
import { withUse } from "../reading/with-use";
import { recommend, type Recommendation } from "../simulate/recommend";
import { runOf, simulate, type Run, type Simulation } from "../simulate/simulate";
import { describeStrategy, REPLAY_NOTE, replayWarnings } from "../simulate/wording";
import { addExportOptions, checkExportOptions, exportRequest, type ExportOptions } from "./export";
import { loadInput, threadNamed } from "./input";
import { budgetsFor, parseTokens } from "./options";
import { addStrategyOptions, strategyOf, type StrategyOptions } from "./strategy-options";
import { inert, printJson, styled, table } from "./terminal";

interface SimulateOptions extends StrategyOptions, ExportOptions {
  json?: boolean;
  thread?: string;
  recommend?: boolean;
  context?: number;
}

export function addSimulateCommand(program: Command): void {
  const command = program
    .command("simulate")
    .description("replay a run with paging, clearing, trimming or summaries")
    .argument("<file>", "a transcript, or - for standard input")
    .option("--json", "print the simulation as JSON")
    .option("--thread <id>", "the thread to replay, if not the main one")
    .option("--recommend", "find the mix that removes least and keeps the run within its context budget")
    .addOption(
      new Option("--context <tokens>", "that budget").argParser(parseTokens).implies({ recommend: true }),
    );
  addExportOptions(addStrategyOptions(command)).action(run);
}

async function run(file: string, options: SimulateOptions): Promise<void> {
  const given = strategyOf(options);
  if (options.recommend && describeStrategy(given).length > 0)
    throw new InputError("--recommend chooses the strategy. Leave out the other strategy flags.");
  checkExportOptions(options);
  const budgets = await budgetsFor(file, { context: options.context });
  const loaded = await loadInput(file);
  const needsUse = options.recommend ?? given.page ?? given.clearTools;
  const transcript = needsUse ? await withUse(loaded) : loaded.transcript;
  const thread = withModelSettings(threadNamed(transcript, options.thread), budgets.models);
  const recommendation = options.recommend ? recommendWithin(thread, budgets) : undefined;
  const strategy = recommendation?.strategy ?? given;
  const simulation = simulate(thread, strategy);
  const warnings = [
    ...replayWarnings(simulation, strategy).map((message) => ({ message })),
    ...transcript.warnings,
  ];
  const exported = await exportRequest(loaded, { threadId: thread.id, strategy }, options);

  if (options.json) {
    const { baseline, simulated, allPagesRead, expected } = simulation;
    const runs = {
      baseline: runJson(baseline),
      simulated: runJson(simulated),
      allPagesRead: allPagesRead && runJson(allPagesRead),
      expected: expected && runJson(expected),
    };
    printJson({
      version: 1,
      strategy,
      recommendation: recommendation && {
        fits: recommendation.fits,
        budget: recommendation.budget,
        reason: recommendation.reason,
      },
      ...runs,
      export: exported,
      warnings,
    });
    return;
  }
  const lines = describeStrategy(strategy);
  const sections = [
    recommendation
      ? [`For a budget of ${exactTokens(recommendation.budget)} tokens. ${recommendation.reason}`]
      : [],
    lines.length > 0 || recommendation
      ? lines.map((line) => styled("bold", inert(line)))
      : ["No strategy was given: try --recommend, or see --help."],
    runTable(simulation),
    warnings.map(({ message }) => styled("yellow", inert(message))),
    exported ? [styled("bold", inert(`Wrote ${exported.file}`)), ...exported.notes.map(inert)] : [],
    [styled("dim", REPLAY_NOTE)],
  ];
  console.log(
    sections
      .filter((section) => section.length > 0)
      .map((section) => section.join("\n"))
      .join("\n\n"),
  );
}

function recommendWithin(thread: Thread, budgets: Budgets): Recommendation & { budget: number } {
  const { turns, peak } = runOf(thread);
  const budget = contextBudget(budgets, turns.find(({ total }) => total === peak)?.window ?? null);
  if (budget === null)
    throw new InputError("This run's window is unknown. Give the context budget with --context TOKENS.");
  return { ...recommend(thread, budget), budget };
}

function runJson({ turns, peak, sentTokens, cost, summaryCalls }: Run): object {
  return {
    turns: turns.map(reportTurn),
    peak,
    sentTokens,
    cost: cost.dollars,
    unpricedTurns: cost.unpricedTurns,
    summaryCalls,
  };
}

function runTable({ baseline, simulated, allPagesRead, expected }: Simulation): string[] {
  const rows: Array<[string, Run]> = [
    ["As it ran", baseline],
    [allPagesRead ? "First pages were enough" : "Replayed", simulated],
  ];
  if (expected) rows.splice(1, 0, ["Expected", expected]);
  if (allPagesRead) rows.push(["Every page was read", allPagesRead]);
  const isEstimate = ({ turns }: Run): boolean => turns.some((turn) => turn.reportedInputTokens === null);
  const tokens = (row: Run, key: "peak" | "sentTokens"): string =>
    shortTokens(row[key], isEstimate(row)) +
    (row === baseline ? "" : ` (${percentChange(baseline[key], row[key])})`);
  const cost = (row: Run): string => {
    const [before, after] = [baseline.cost.dollars, row.cost.dollars];
    return row === baseline || before === null || after === null
      ? runDollars(row.cost)
      : `${dollars(after, true)} (${percentChange(before, after)})`;
  };
  return table<[string, Run]>(
    [
      { title: "", cell: ([name]) => name },
      { title: "Turns", align: "right", cell: ([, { turns }]) => String(turns.length) },
      { title: "Peak", align: "right", cell: ([, row]) => tokens(row, "peak") },
      { title: "Sent", align: "right", cell: ([, row]) => tokens(row, "sentTokens") },
      { title: "Cost", align: "right", cell: ([, row]) => cost(row) },
    ],
    rows,
  );
}
