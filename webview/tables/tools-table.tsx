import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ThreadProfile } from "../../src/analysis/profile";
import type { ToolProfile } from "../../src/analysis/results";
import { USE_NOTE, usesByTool } from "../../src/analysis/use";
import { exactTokens, percent, shortTokens } from "../../src/analysis/wording";
import { isEstimate } from "../common/figures";
import { Icon } from "../common/icon";
import type { PartlyPriced } from "../common/partly-priced";
import type { Select, Subject } from "../state/subject";
import { CALLS_COLUMN } from "./calls-column";
import { carriedColumn } from "./carried-column";
import { costColumn } from "./cost-column";
import { DataTable, type Column, type Sorting } from "./data-table";

interface Props extends Sorting {
  profile: ThreadProfile;
  tools: ToolProfile[];
  partlyPriced: PartlyPriced;
  subject: Subject;
  select: Select;
  onOpen: () => void;
  empty: ComponentChildren;
}

const COLUMNS: Column<ToolProfile>[] = [
  {
    id: "tool",
    name: "Tool",
    kind: "text",
    value: ({ tool }) => tool,
    cell: ({ tool }) => <span title={tool}>{tool}</span>,
  },
  CALLS_COLUMN,
  {
    id: "tokens",
    name: "Returned",
    note: "All its results, each counted once.",
    kind: "number",
    width: 90,
    needsWidth: 740,
    value: ({ tokens }) => tokens,
    cell: ({ tokens, estimated }) => shortTokens(tokens, estimated),
  },
  {
    id: "largest",
    name: "Largest",
    kind: "number",
    width: 82,
    needsWidth: 820,
    value: ({ largest }) => largest.tokens,
    cell: ({ largest }) => exactTokens(largest.tokens, isEstimate(largest)),
  },
  {
    id: "over",
    name: "Over budget",
    kind: "number",
    width: 108,
    value: ({ overBudgetCount }) => overBudgetCount,
    cell: ({ overBudgetCount }) =>
      overBudgetCount > 0 && (
        <span class="over">
          {exactTokens(overBudgetCount)}
          <Icon name="warning" />
        </span>
      ),
  },
];

export function ToolsTable({ profile, tools, partlyPriced, subject, select, ...rest }: Props): VNode {
  const share: Column<ToolProfile> = {
    id: "share",
    name: "Of sent",
    note: "Its carried tokens as a share of everything sent.",
    kind: "number",
    width: 78,
    needsWidth: 600,
    value: ({ carriedTokens }) => carriedTokens,
    cell: ({ carriedTokens, estimated }) =>
      percent(carriedTokens, profile.sentTokens, estimated || profile.sentIsEstimate),
  };
  const uses = useMemo(() => usesByTool(profile.results), [profile]);
  const used: Column<ToolProfile> = {
    id: "used",
    name: "Used",
    note: `Its results over budget that show a sign of later use. ${USE_NOTE}`,
    kind: "number",
    width: 72,
    needsWidth: 680,
    value: ({ tool }) => uses.get(tool)?.usedResults ?? -1,
    cell: ({ tool }) => {
      const count = uses.get(tool)?.usedResults;
      return count === 0 ? "no sign" : count && `${exactTokens(count)}+`;
    },
  };
  const isEstimated = ({ estimated }: ToolProfile): boolean => estimated;
  const cost = costColumn(isEstimated, ({ tool }) => partlyPriced.tools.has(tool));
  return (
    <DataTable
      id="tools"
      label="Tools"
      columns={[
        ...COLUMNS,
        ...(uses.size > 0 ? [used] : []),
        share,
        carriedColumn(tools, isEstimated),
        ...(profile.cost.dollars === null ? [] : [cost]),
      ]}
      rows={tools}
      selected={subject.kind === "tool" ? subject.tool : undefined}
      isOverBudget={({ overBudgetCount }) => overBudgetCount > 0}
      onSelect={({ tool }) => select({ kind: "tool", tool })}
      {...rest}
    />
  );
}
