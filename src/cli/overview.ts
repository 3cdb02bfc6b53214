// `overview`, which is also what no arguments give.
import { InvalidArgumentError, Option, type Command } from "commander";
import { SAVINGS_NOTE } from "../advice/wording";
import { groupBy } from "../analysis/rules/group-by";
import { leastDollars, exactTokens, plural, shortTokens } from "../analysis/wording";
import { totalsText } from "../runs/coverage";
import { listRuns } from "../runs/list";
import { projectOf } from "../runs/origin";
import { Overview, totalsOf, totalsOfTurns, type Totals } from "../runs/overview";
import { withCopies } from "../runs/ranking";
import { actionLines } from "./advise";
import { budgetsFor } from "./options";
import { localTime } from "./runs";
import { inert, printJson, styled, table, type Column } from "./terminal";

const HOUR_MS = 3_600_000;
const UNITS: Record<string, number> = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS };
const [MOST_RUNS, MOST_ROWS] = [20, 10];

interface RunSummary extends Totals {
  path: string;
  agent: string;
  title: string | null;
  project: string | null;
  modified: string;
  peak: { tokens: number; estimated: boolean };
  compactions: number;
}

interface OverviewOptions {
  since?: number;
  allProjects?: boolean;
  json?: boolean;
}

export function addOverviewCommand(program: Command): void {
  program
    .command("overview")
    .description("sum up this folder's recent runs, with the best actions across them (the default)")
    .addOption(
      new Option("--since <time>", "all runs written since then: 12h, 7d, 4w or 2026-01-31").argParser(
        parseSince,
      ),
    )
    .option("--all-projects", "the runs of every folder")
    .option("--json", "print the overview as JSON")
    .action(overview);
}

function parseSince(text: string): number {
  const [, count, unit = ""] = /^(\d+)([hdw])$/.exec(text) ?? [];
  const time = /^\d{4}-\d\d-\d\d$/.test(text)
    ? Date.parse(`${text}T00:00`)
    : Date.now() - Number(count) * (UNITS[unit] ?? NaN);
  if (Number.isNaN(time)) throw new InvalidArgumentError("Give hours, days or weeks, such as 7d, or a date.");
  return time;
}

async function overview({ since, allProjects = false, json }: OverviewOptions): Promise<void> {
  const budgets = await budgetsFor("./*", {});
  const { runs: found } = await listRuns({ folders: [process.cwd()], allProjects });
  const recent =
    since === undefined ? found.slice(0, MOST_RUNS) : found.filter(({ modified }) => modified >= since);
  const listed = new Map(recent.map((run) => [run.path, run]));
  const sums = new Overview();
  const runs: RunSummary[] = [];
  const days: Array<Totals & { day: string }> = [];

  // Oldest first, so that calls which a resumed run repeats count for the run that made them.
  for await (const [outcome, copies] of withCopies([...listed.keys()].reverse())) {
    const run = listed.get(outcome.path);
    if (outcome.kind === "broken") console.error(inert(`Skipped ${outcome.path}: ${outcome.message}`));
    if (outcome.kind !== "run" || !run) continue;
    const rows = sums.add(outcome.transcript, budgets, copies);
    const own = rows.filter(({ copied }) => !copied);
    const peak = rows.reduce((most, row) => (row.tokens > most.tokens ? row : most), {
      tokens: 0,
      estimated: false,
    });
    runs.unshift({
      path: run.path,
      agent: run.agent,
      title: run.title,
      project: await projectOf(outcome.transcript),
      modified: new Date(run.modified).toISOString(),
      peak: { tokens: peak.tokens, estimated: peak.estimated },
      compactions: own.filter(({ afterCompaction }) => afterCompaction).length,
      ...totalsOfTurns(own),
    });
    for (const [day, turns] of groupBy(own, ({ time }) => dayOf(new Date(time ?? run.modified))))
      days.push({ day, ...totalsOfTurns(turns) });
  }

  const { totals, advice } = sums.figures();
  const report = {
    runs,
    totals,
    projects: [...groupBy(runs, ({ project }) => project)]
      .map(([project, some]) => ({ project, ...totalsOf(some) }))
      .sort((a, b) => b.sentTokens - a.sentTokens),
    days: [...groupBy(days, ({ day }) => day)]
      .map(([day, some]) => ({ day, ...totalsOf(some) }))
      .sort((a, b) => b.day.localeCompare(a.day)),
    actions: advice.actions,
  };
  if (json) {
    printJson({ version: 1, ...report });
    return;
  }
  if (runs.length === 0) {
    console.log(noRuns(allProjects, found.length));
    return;
  }

  const isWide = since !== undefined || allProjects;
  const scope =
    found.length > recent.length && since === undefined
      ? `The newest ${plural(runs.length, "run")}`
      : plural(runs.length, "run");
  const sections = [
    [styled("bold", `${scope}: ${totalsText(totals)}`)],
    [
      ...table(RUN_COLUMNS, runs.slice(0, MOST_ROWS)),
      ...(runs.length > MOST_ROWS ? [`  and ${runs.length - MOST_ROWS} more`] : []),
    ],
    isWide
      ? table<Totals & { day: string }>(
          [{ title: "Day", cell: ({ day }) => day }, ...TOTAL_COLUMNS],
          report.days,
        )
      : [],
    allProjects
      ? table<Totals & { project: string | null }>(
          [...TOTAL_COLUMNS, { title: "Project", cell: ({ project }) => project ?? "unknown" }],
          report.projects,
        )
      : [],
    actionLines(advice),
    [
      styled(
        "dim",
        [
          ...(advice.actions.length > 0 ? [SAVINGS_NOTE] : []),
          "Next: analyze or advise for the newest run, or --help.",
        ].join("\n"),
      ),
    ],
  ];
  console.log(sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n"));
}

function noRuns(allProjects: boolean, older: number): string {
  const where = allProjects ? "" : " for this folder";
  const found = older > 0 ? `No run${where} was written since then.` : `No run was found${where}.`;
  return `${found}\nName a transcript with analyze FILE, record your agent with record -- COMMAND, or see --help.`;
}

const dayOf = (date: Date): string =>
  new Date(date.getTime() - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 10);

const costOf = ({ cost, costIsEstimate }: Totals): string => leastDollars(cost, costIsEstimate);

const TOTAL_COLUMNS: Array<Column<Totals>> = [
  { title: "Turns", align: "right", cell: ({ turns }) => exactTokens(turns) },
  { title: "Sent", align: "right", cell: ({ sentTokens }) => shortTokens(sentTokens) },
  { title: "Cost", align: "right", cell: costOf },
];

const RUN_COLUMNS: Array<Column<RunSummary>> = [
  { title: "Written", cell: ({ modified }) => localTime(modified) },
  { title: "Agent", cell: ({ agent }) => agent },
  { title: "Peak", align: "right", cell: ({ peak }) => shortTokens(peak.tokens, peak.estimated) },
  { title: "Compactions", align: "right", cell: ({ compactions }) => String(compactions) },
  { title: "Cost", align: "right", cell: costOf },
  { title: "Title", cell: ({ title, path }) => title ?? path },
];
