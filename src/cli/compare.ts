import { InvalidArgumentError, type Command } from "commander";
import {
  changeText,
  type Change,
  type Comparison,
  type Figure,
  type ToolChange,
} from "../analysis/comparison";
import { dollars, leastDollars, exactTokens, shortTokens } from "../analysis/wording";
import { InputError } from "../model/input-error";
import type { Transcript, Warning } from "../model/transcript";
import { bothOrders, profiledRun } from "../view/compared-runs";
import { loadInput } from "./input";
import { budgetsFor } from "./options";
import { inert, printJson, styled, table, type Column } from "./terminal";
import { curveChart } from "./text-chart";

const GREW = 1;

interface CompareOptions {
  json?: boolean;
  html?: string;
  force?: boolean;
  maxIncrease?: number;
}

export function addCompareCommand(program: Command): void {
  program
    .command("compare")
    .description("set two runs side by side")
    .argument("<before>", "a transcript, or - for standard input")
    .argument("<after>", "another")
    .option("--json", "print the comparison as JSON")
    .option("--html <out>", "also write the comparison as one self-contained page")
    .option("--force", "let that page replace a file that is not one of our pages")
    .option(
      "--max-increase <percent>",
      "fail if the tokens sent or the cost grew by more, such as 10%",
      parsePercent,
    )
    .action(compare);
}

async function compare(
  beforeFile: string,
  afterFile: string,
  { json, html, force, maxIncrease }: CompareOptions,
): Promise<void> {
  if (beforeFile === "-" && afterFile === "-") throw new InputError("Only one run can be standard input.");
  if (force && html === undefined) throw new InputError("--force needs --html.");
  const budgets = await budgetsFor(afterFile, {});
  const { transcript: before } = await loadInput(beforeFile);
  const { transcript: after } = await loadInput(afterFile);
  const orders = bothOrders(profiledRun(before, budgets), profiledRun(after, budgets));
  if (html !== undefined) {
    await (await import("./html")).writeComparison(html, [before, after], orders, force);
    console.error(`Wrote ${inert(html)}`);
  }
  const { comparison } = orders.given;
  const increases = maxIncrease === undefined ? undefined : increasesOver(maxIncrease, comparison);
  if (increases?.length) process.exitCode = GREW;
  const warnings = [...warningsOf(before, beforeFile), ...warningsOf(after, afterFile)];
  if (json) {
    printJson({ version: 1, ...comparison, warnings, passed: increases && increases.length === 0 });
    return;
  }

  const cautions = [...comparison.notes, ...warnings.map(({ file, message }) => `${file}: ${message}`)];
  console.log(
    [
      [`Before  ${beforeFile}`, `After   ${afterFile}`].map((line) => styled("dim", inert(line))),
      totals(comparison),
      (increases ?? []).map((increase) => styled("red", increase)),
      cautions.map((caution) => styled("yellow", inert(caution))),
      curveChart(comparison.before.curve, comparison.after.curve),
      toolTable(comparison),
      [styled("dim", "~ marks an estimate. Carried: a size times the prompts that hold it.")],
    ]
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join("\n"))
      .join("\n\n"),
  );
}

function parsePercent(text: string): number {
  if (!/^\d+(\.\d+)?%?$/.test(text)) throw new InvalidArgumentError("Give a percentage, such as 10%.");
  return Number.parseFloat(text);
}

/** Of whole runs. A cost that is unknown on either side cannot have grown. */
function increasesOver(limit: number, { run }: Comparison): string[] {
  return Object.entries({ "the tokens sent": run.sentTokens, "the cost": run.cost })
    .filter(
      ([, { before, difference }]) => 100 * (difference.value ?? 0) > limit * (before.value ?? 0) + 1e-9,
    )
    .map(
      ([name, change]) => `Failed: ${name} changed by ${changeText(change)}, past the limit of ${limit}%.`,
    );
}

function warningsOf({ warnings }: Transcript, file: string): Array<Warning & { file: string }> {
  return warnings.map((warning) => ({ file, ...warning }));
}

type Format = (figure: Figure) => string;

const exact: Format = ({ value, estimated }) => exactTokens(value ?? 0, estimated);
const short: Format = ({ value, estimated }) => shortTokens(value ?? 0, estimated);
const money: Format = ({ value, estimated }) => dollars(value, estimated);
const leastMoney: Format = ({ value, estimated }) => leastDollars(value, estimated);

function totals({ peak, run: { turns, sentTokens, cost, overBudget } }: Comparison): string[] {
  return table<[string, Change, Format]>(
    [
      { title: "", cell: ([name]) => name },
      { title: "Before", align: "right", cell: ([, { before }, format]) => format(before) },
      { title: "After", align: "right", cell: ([, { after }, format]) => format(after) },
      { title: "Change", align: "right", cell: ([, change]) => changeText(change) },
    ],
    [
      ["Turns", turns, exact],
      ["Peak", peak, exact],
      ["Sent", sentTokens, exact],
      ["Cost", cost, leastMoney],
      ["Results over budget", overBudget, exact],
    ],
  );
}

function toolTable({ run: { tools } }: Comparison): string[] {
  if (tools.length === 0) return [];
  const both = ({ before, after }: Change, format: Format): string => `${format(before)} → ${format(after)}`;
  const hasCosts = tools.some(({ cost }) => cost.before.value || cost.after.value);
  const costs: Column<ToolChange> = { title: "Cost", cell: ({ cost }) => both(cost, money) };
  return table(
    [
      { title: "Tool", cell: ({ tool }) => tool },
      { title: "Calls", align: "right", cell: ({ calls }) => both(calls, exact) },
      { title: "Tokens", align: "right", cell: ({ tokens }) => both(tokens, short) },
      { title: "Largest", align: "right", cell: ({ largest }) => both(largest, short) },
      { title: "Carried", align: "right", cell: ({ carriedTokens }) => both(carriedTokens, short) },
      ...(hasCosts ? [costs] : []),
      {
        title: "Carried ±",
        cell: ({ onlyIn, carriedTokens }) => (onlyIn ? `only ${onlyIn}` : changeText(carriedTokens)),
      },
    ],
    tools,
  );
}
