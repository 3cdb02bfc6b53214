// `analyze DIR` and `analyze --rows`.
import { join } from "node:path";
import type { BudgetLayer } from "../analysis/budgets";
import type { Copies } from "../analysis/own-turns";
import { resultRows, startOf, turnRows } from "../analysis/run-rows";
import { toolDollars, type RankedTool } from "../analysis/tool-ranking";
import { exactTokens, shortTokens } from "../analysis/wording";
import { sized, type SizedRun } from "../runs/index/sized-run";
import { projectOf } from "../runs/origin";
import { coverage } from "../runs/coverage";
import { rankTools, withCopies, type ManyRuns } from "../runs/ranking";
import { filesUnder, isFolder, type FileOutcome } from "../runs/read-each";
import { InputError } from "../model/input-error";
import { loadInput } from "./input";
import { budgetsFor } from "./options";
import { inert, jsonLine, printAll, printJson, styled, table } from "./terminal";

const MAX_WARNINGS = 10;

export async function analyzeFolder(
  folder: string,
  flags: BudgetLayer,
  { json, byKind }: { json?: boolean; byKind?: boolean },
): Promise<void> {
  const budgets = await budgetsFor(join(folder, "*"), flags);
  const ranked = await rankTools(filesUnder(folder), () => budgets, nameIfBroken, { byKind });
  if (ranked.files.runs === 0) throw noRuns(folder);
  if (json) printJson({ version: 1, ...ranked });
  else console.log(rankingText(folder, ranked));
}

/** A file is read only when the reader has taken the rows of the one before. */
export async function printRows(path: string, flags: BudgetLayer, ofTurns: boolean): Promise<void> {
  const isMany = await isFolder(path);
  const budgets = await budgetsFor(isMany ? join(path, "*") : path, flags);
  const rowsOf = ofTurns ? turnRows : resultRows;
  async function* lines(): AsyncGenerator<string> {
    let sequence = 0;
    for await (const [run, copies] of isMany ? runsUnder(path) : oneRun(path)) {
      const origin = { agent: run.agentName, project: await projectOf(run), started: startOf(run) };
      for (const row of rowsOf(run, budgets, copies))
        yield jsonLine(Object.assign(row, origin, { sequence: ++sequence }));
    }
  }
  await printAll(lines());
}

async function* oneRun(path: string): AsyncGenerator<[SizedRun, Copies[]]> {
  const { transcript } = await loadInput(path);
  for (const { message } of transcript.warnings) console.error(inert(`Warning: ${message}`));
  yield [await sized(transcript), []];
}

async function* runsUnder(folder: string): AsyncGenerator<[SizedRun, Copies[]]> {
  let hasRuns = false;
  for await (const [outcome, copies] of withCopies(filesUnder(folder))) {
    nameIfBroken(outcome);
    if (outcome.kind !== "run") continue;
    const [warning] = outcome.transcript.warnings;
    if (warning) console.error(inert(`Warning: ${outcome.path}: ${warning.message}`));
    hasRuns = true;
    yield [outcome.transcript, copies];
  }
  if (!hasRuns) throw noRuns(folder);
}

function noRuns(folder: string): InputError {
  return new InputError(`No transcript could be read in ${folder}.`);
}

function nameIfBroken(outcome: FileOutcome): void {
  if (outcome.kind === "broken") console.error(inert(`Skipped ${outcome.path}: ${outcome.message}`));
}

function rankingText(folder: string, ranked: ManyRuns): string {
  const { tools, warnings } = ranked;
  const [first] = tools;
  return [
    styled("dim", inert(`${folder} · ${coverage(ranked)}`)),
    "",
    ...(first ? toolTable(tools) : ["These runs hold no tool results."]),
    ...(first
      ? ["", inert(`The largest result of ${first.tool}: ${first.largest.file}, turn ${first.largest.turn}`)]
      : []),
    ...(warnings.length > 0 ? ["", styled("bold", "Warnings")] : []),
    ...warnings.slice(0, MAX_WARNINGS).map(({ file, message }) => inert(`  ${file}: ${message}`)),
    ...(warnings.length > MAX_WARNINGS ? ["  and more (see --json)"] : []),
    "",
    styled("dim", "~ marks an estimate. Carried: a size times the prompts that hold it."),
  ].join("\n");
}

function toolTable(tools: RankedTool[]): string[] {
  const size = (tokens: number | null, estimated: boolean): string =>
    tokens === null ? "" : exactTokens(tokens, estimated);
  return table(
    [
      { title: "Tool", cell: ({ tool }) => tool },
      { title: "Calls", align: "right", cell: ({ calls }) => exactTokens(calls) },
      { title: "Over", align: "right", cell: ({ overBudget }) => exactTokens(overBudget) },
      { title: "Carried", align: "right", cell: (tool) => shortTokens(tool.carriedTokens, tool.estimated) },
      { title: "Cost", align: "right", cell: toolDollars },
      { title: "Median", align: "right", cell: ({ median, estimated }) => size(median, estimated) },
      { title: "95th", align: "right", cell: ({ p95, estimated }) => size(p95, estimated) },
      {
        title: "Largest",
        align: "right",
        cell: ({ largest }) => size(largest.tokens, largest.basis === "estimated"),
      },
    ],
    tools,
  );
}
