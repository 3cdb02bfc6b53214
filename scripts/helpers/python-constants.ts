// Writes the pager's constants and cost tables as Python. After a change to them: npm run python-constants
import { writeFileSync } from "node:fs";
import * as constants from "../../src/runtime/constants";
import { COSTS, escapedCosts, type Costs } from "../../src/runtime/estimate";
import { CLASSES, O200K_SCRIPTS } from "../../src/runtime/weights";
import { PYTHON_PACKAGE } from "./python";

export const PYTHON_CONSTANTS = `${PYTHON_PACKAGE}/constants.py`;

const CLASS_NAMES = Object.keys(CLASSES);
const literal = (value: unknown): string => JSON.stringify(value);
const indented = (lines: string[]): string[] => lines.map((line) => `    ${line}`);

/** It refuses a table that estimate.py would sum wrongly. */
function pairRows({ pairs }: Costs): string[] {
  const afterOther = (name: string): unknown =>
    pairs[CLASS_NAMES.indexOf("other") * 16 + CLASS_NAMES.indexOf(name)];
  if (afterOther("repeat") !== afterOther("other")) throw new Error("Python sees no repeat beyond ASCII.");
  if (Math.max(...pairs) >= 24 * 24) throw new Error("Python sums a cost as two digits in base 24.");
  return CLASS_NAMES.map((_, row) => `${pairs.slice(row * 16, row * 16 + 16).join(", ")},`);
}

function costTable(name: string, costsOf: (costs: Costs) => Costs): string[] {
  const families = Object.entries(COSTS).flatMap(([family, raw]) => {
    const costs = costsOf(raw);
    const scripts = `], [${costs.scripts.join(", ")}]),`;
    return [`${literal(family)}: ([`, ...indented(pairRows(costs)), scripts];
  });
  return [`${name}: dict[Family, tuple[list[int], list[int]]] = {`, ...indented(families), "}"];
}

export function pythonConstants(): string {
  const sorted = Object.entries(constants).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    "# The pager's limits, fixed words and weights. Generated from src/runtime by `npm run python-constants`.",
    "from typing import Literal",
    "",
    ...sorted.map(([name, value]) => `${name} = ${literal(value)}`),
    "",
    `Family = Literal[${Object.keys(COSTS).map(literal).join(", ")}]`,
    "",
    "CLASSES = {",
    ...indented(Object.entries(CLASSES).map(([name, members]) => `${literal(name)}: ${literal(members)},`)),
    "}",
    "SCRIPTS = [",
    ...indented(O200K_SCRIPTS.map(([characters]) => `${literal(`[${characters}]`)},`)),
    "]",
    "",
    "# In hundredths of a token: a class after a class, row by row, and what each script adds.",
    ...costTable("RAW_COSTS", (costs) => costs),
    ...costTable("ESCAPED_COSTS", escapedCosts),
    "",
  ].join("\n");
}

if (process.argv.includes("--write")) writeFileSync(PYTHON_CONSTANTS, pythonConstants());
