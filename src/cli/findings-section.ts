import { groupFindings, type FindingGroup } from "../analysis/rules/groups";
import type { RunFinding } from "../analysis/findings";
import type { Stake, StripCell } from "../analysis/rules/rule";
import { dollars, shortTokens } from "../analysis/wording";
import { clip, inert, styled, wrapped } from "./terminal";

const [MOST_GROUPS, MOST_TARGETS] = [5, 3];
const INDENT = "     ";
const MARKS: Partial<Record<StripCell, string>> = { task: "█", toolResults: "▒" };

/** The heaviest findings in full, and a count of the rest. */
export function findingLines(findings: RunFinding[], mainThread: string): string[] {
  const groups = groupFindings(findings);
  // The picture is worth its lines wherever its finding ranks.
  const shown = groups.filter(({ first }, rank) => rank < MOST_GROUPS || first.strip);
  const rest = groups.filter((group) => !shown.includes(group));
  const lines = shown.flatMap((group, position) => {
    const remedy = remedyLines(group.first);
    const wasGiven = shown
      .slice(0, position)
      .some(({ first }) => remedyLines(first).join() === remedy.join());
    return [...groupLines(group, mainThread), ...(wasGiven ? [] : remedy)];
  });
  if (rest.length === 0) return lines;
  const rules = [...new Set(rest.map(({ first }) => first.rule))].join(", ");
  const count = rest.reduce((sum, group) => sum + group.findings.length, 0);
  return [...lines, ...wrap(`and ${count} more (--json lists them all): ${rules}`, "  ")];
}

function groupLines(
  { severity, first, findings, atStake, places }: FindingGroup,
  mainThread: string,
): string[] {
  const { rule, tool, place, message, strip } = first;
  const heading = [rule, tool && clip(tool, 36), findings.length > 1 && `×${findings.length}`]
    .filter(Boolean)
    .join(" ");
  const where = `Turn ${place.turn}${place.thread === mainThread ? "" : " of a subthread"}`;
  const heaviest = places
    .flatMap(({ target, findings: { length } }) =>
      target ? endOf(target) + (length > 1 ? ` ×${length}` : "") : [],
    )
    .slice(0, MOST_TARGETS);
  return [
    `  ${severity}: ${styled("bold", heading)} · ${stakeText(atStake)} at stake`,
    ...wrap(`${where}: ${message}`),
    ...(heaviest.length > 0 ? wrap(`From: ${heaviest.join(", ")}`) : []),
    ...(strip ? stripLines(strip) : []),
  ];
}

function remedyLines({ remedy, copy = [] }: RunFinding): string[] {
  return [
    ...wrap(remedy).map((line) => styled("dim", line)),
    // A line to copy stays on one line.
    ...copy.map(({ where: file, text }) => `${INDENT}${styled("dim", `In ${file}:`)} ${inert(text)}`),
  ];
}

function stakeText({ tokens, isEstimate, cost }: Stake): string {
  return `${shortTokens(tokens, isEstimate)} tokens${cost ? `, ${dollars(cost, true)}` : ""}`;
}

function stripLines(strip: StripCell[]): string[] {
  return [
    INDENT + strip.map((cell) => MARKS[cell] ?? "░").join(""),
    INDENT + styled("dim", "The window in order: █ the task  ▒ tool results  ░ the rest"),
  ];
}

/** The end of a path says most. */
function endOf(target: string): string {
  const characters = Array.from(target);
  return characters.length > 36 ? `…${characters.slice(-35).join("")}` : target;
}

const wrap = (text: string, indent = INDENT): string[] => wrapped(text, indent);
