import type { RunFinding } from "../findings";
import { RULES } from ".";
import { bigStep } from "./big-step";
import { resultCapped } from "./cut-results";
import { groupBy } from "./group-by";
import { overBudget } from "./over-budget";
import { addStakes, type Stake } from "./rule";

/** The findings of one rule and tool, which the view, Problems and the terminal show as one. */
export interface FindingGroup {
  key: string;
  title: string;
  ignore: string;
  /** The gravest of its findings'. */
  severity: RunFinding["severity"];
  first: RunFinding;
  findings: RunFinding[];
  atStake: Stake;
  /** By file or command, heaviest first. A finding that has neither stands alone. */
  places: Array<{ target: string | undefined; findings: RunFinding[]; atStake: Stake }>;
}

const stakeOf = (findings: RunFinding[]): Stake => addStakes(findings.map(({ atStake }) => atStake));

/** Takes ranked findings. Notes come last. Money decides, and tokens where there is no cost. */
export function groupFindings(ranked: RunFinding[]): FindingGroup[] {
  const groups = [...groupBy(withoutEchoes(ranked), ({ rule, tool }) => `${rule} ${tool ?? ""}`)].flatMap(
    toGroup,
  );
  const isNote = ({ severity }: FindingGroup): number => Number(severity === "info");
  return groups.sort(
    (a, b) =>
      isNote(a) - isNote(b) ||
      (b.atStake.cost ?? 0) - (a.atStake.cost ?? 0) ||
      b.atStake.tokens - a.atStake.tokens,
  );
}

/** Leaves out what only names results over budget again: their cap, and a step that they made most of. */
function withoutEchoes(findings: RunFinding[]): RunFinding[] {
  const large = findings.filter(({ rule }) => rule === overBudget.id);
  const keys = new Set(large.map(({ place }) => place.resultKey));
  const entering = groupBy(large, ({ place, tool }) => JSON.stringify([place.thread, place.turn + 1, tool]));
  return findings.filter(({ rule, place, tool, atStake }) => {
    if (rule === resultCapped.id) return !keys.has(place.resultKey);
    const results = rule === bigStep.id && entering.get(JSON.stringify([place.thread, place.turn, tool]));
    return !results || 2 * stakeOf(results).tokens < atStake.tokens;
  });
}

function toGroup([key, findings]: [string, RunFinding[]]): FindingGroup[] {
  const [first] = findings;
  const rule = RULES.find(({ id }) => id === first?.rule);
  if (!first || !rule) return [];
  const places = [...groupBy(findings, (finding) => finding.target ?? finding).values()]
    .map((some) => ({ target: some[0]?.target, findings: some, atStake: stakeOf(some) }))
    .sort((a, b) => b.atStake.tokens - a.atStake.tokens);
  const severity = findings.some((finding) => finding.severity === "error") ? "error" : first.severity;
  return [
    {
      key,
      title: rule.title,
      ignore: rule.ignore,
      severity,
      first,
      findings,
      atStake: stakeOf(findings),
      places,
    },
  ];
}
