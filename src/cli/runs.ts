import type { Command } from "commander";
import { plural, shortTokens } from "../analysis/wording";
import { isActive, type Run, type RunFigures } from "../runs/run";
import { listRuns, runFigures, type RunList } from "../runs/list";
import { InputError } from "../model/input-error";
import { inert, printJson, styled, table } from "./terminal";

/** Figures need a run read whole, so only this many of the newest get them. */
const RUNS_WITH_FIGURES = 20;

interface ListedRun extends Omit<Run, "modified" | "subagents"> {
  modified: string;
  live: boolean;
  turns: number | null;
  peak: RunFigures["peak"];
  subagents: ListedRun[];
}

export function addRunsCommand(program: Command): void {
  program
    .command("runs")
    .description("list this folder's runs, newest first")
    .option("--json", "print the list as JSON")
    .action(printRuns);
}

/** The path of the working folder's newest run. */
export async function newestRun(): Promise<string> {
  const { runs, places } = await runsHere();
  if (runs[0]) return runs[0].path;
  throw new InputError(["No run was found for this folder. Name a file.", ...placeLines(places)].join("\n"));
}

export function runsHere(): Promise<RunList> {
  return listRuns({ folders: [process.cwd()] });
}

async function printRuns({ json }: { json?: boolean }): Promise<void> {
  const { runs, places } = await runsHere();
  const listed: ListedRun[] = [];
  for (const run of runs) listed.push(await listedRun(run, listed.length < RUNS_WITH_FIGURES));
  if (json) printJson({ version: 1, runs: listed, places });
  else console.log(runsText(listed, places));
}

function runsText(listed: ListedRun[], places: string[]): string {
  const lines = listed.length > 0 ? runTable(listed) : ["No run was found for this folder."];
  if (listed.length > RUNS_WITH_FIGURES)
    lines.push(
      "",
      `${plural(listed.length, "run")}. Turns and peak are read for the newest ${RUNS_WITH_FIGURES}.`,
    );
  return [...lines, "", ...placeLines(places)].join("\n");
}

async function listedRun(run: Run, withFigures: boolean): Promise<ListedRun> {
  const figures = withFigures ? await runFigures(run.path).catch(unreadable) : null;
  const subagents: ListedRun[] = [];
  for (const subagent of run.subagents) subagents.push(await listedRun(subagent, withFigures));
  return {
    path: run.path,
    agent: run.agent,
    title: run.title,
    modified: new Date(run.modified).toISOString(),
    live: isActive(run),
    turns: figures?.turns ?? null,
    peak: figures?.peak ?? null,
    subagents,
  };
}

function unreadable(error: unknown): null {
  if (error instanceof InputError) return null;
  throw error;
}

function withDepths(runs: ListedRun[], depth = 0): Array<ListedRun & { depth: number }> {
  return runs.flatMap((run) => [{ ...run, depth }, ...withDepths(run.subagents, depth + 1)]);
}

/** Each path has a line of its own, since a clipped one could not be copied. */
function runTable(runs: ListedRun[]): string[] {
  const rows = withDepths(runs);
  const [header = "", ...lines] = table(
    [
      { title: "Written", cell: ({ live, modified }) => (live ? "● live" : localTime(modified)) },
      {
        title: "Agent",
        cell: ({ agent, depth }) => (depth > 0 ? `${"  ".repeat(depth - 1)}└ subagent` : agent),
      },
      { title: "Turns", align: "right", cell: ({ turns }) => turns?.toString() ?? "" },
      {
        title: "Peak",
        align: "right",
        cell: ({ peak }) => (peak ? shortTokens(peak.tokens, peak.estimated) : ""),
      },
      { title: "Title", cell: ({ title }) => title ?? "" },
    ],
    rows,
  );
  return [
    header,
    ...rows.flatMap(({ path }, row) => [lines[row] ?? "", styled("dim", `    ${inert(path)}`)]),
  ];
}

export function localTime(time: string): string {
  // Swedish writes 2026-01-31 14:05.
  return new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
}

export function placeLines(places: string[]): string[] {
  return ["Looked in:", ...places.map((place) => `  ${inert(place)}`)];
}
