import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ResultProfile } from "../../src/analysis/results";
import { exactTokens } from "../../src/analysis/wording";
import { summarizeArguments } from "../common/arguments";
import { basisNote } from "../common/explanations";
import { budgetMultiple, isEstimate, severity } from "../common/figures";
import { Icon } from "../common/icon";
import type { PartlyPriced } from "../common/partly-priced";
import { widestOf } from "../common/text-width";
import { useHost } from "../host/host";
import type { Select, Subject } from "../state/subject";
import { carriedColumn } from "./carried-column";
import { costColumn } from "./cost-column";
import { DataTable, type Column, type Sorting } from "./data-table";

interface Props extends Sorting {
  threadId: string;
  results: ResultProfile[];
  /** Null when the thread has no cost. */
  partlyPriced: PartlyPriced | null;
  subject: Subject;
  select: Select;
  empty: ComponentChildren;
}

/** In pixels, as the styles have them. */
const [TOOL_PADDING, ERROR_TAG_WIDTH] = [26, 52];

const ARGUMENTS: Column<ResultProfile> = {
  id: "arguments",
  name: "Arguments",
  kind: "text",
  value: (result) => result.argumentsPreview,
  cell: ({ argumentsPreview }) => (
    <span class="muted" title={argumentsPreview}>
      {summarizeArguments(argumentsPreview)}
    </span>
  ),
};

const TOOL: Column<ResultProfile> = {
  id: "tool",
  name: "Tool",
  kind: "text",
  value: (result) => result.tool,
  cell: ({ tool, isError }) => (
    <span title={tool}>
      {tool} {isError && <span class="tag">error</span>}
    </span>
  ),
};

const FIGURES: Column<ResultProfile>[] = [
  {
    id: "turn",
    name: "Turn",
    note: "The turn that asked for it. The next prompt is the first to hold it.",
    kind: "number",
    width: 58,
    needsWidth: 680,
    value: (result) => result.turn,
    cell: ({ turn }) =>
      turn > 0 ? exactTokens(turn) : <span title="Asked for before the file begins">–</span>,
  },
  {
    id: "tokens",
    name: "Tokens",
    note: "Its size as the model saw it. ~ marks an estimate.",
    kind: "number",
    width: 78,
    value: (result) => result.tokens,
    cell: (result) => (
      <span title={basisNote(result.block)}>{exactTokens(result.tokens, isEstimate(result))}</span>
    ),
  },
  {
    id: "budget",
    name: "Budget",
    note: "How many times its budget, if it is over.",
    kind: "number",
    width: 84,
    narrowWidth: 72,
    value: (result) => result.tokens / result.budget,
    cell: (result) =>
      result.overBudget && (
        <span class="over" title={`Over its budget of ${exactTokens(result.budget)}`}>
          {budgetMultiple(result)}
          <span class="unseen"> budget</span>
          <Icon name={severity(result)} />
        </span>
      ),
  },
];

function columnsFor(
  results: ResultProfile[],
  hasText: boolean,
  partlyPriced: PartlyPriced | null,
): Column<ResultProfile>[] {
  const named = widestOf(results.map(({ tool }) => tool));
  const tagged = widestOf(results.flatMap(({ tool, isError }) => (isError ? tool : []))) + ERROR_TAG_WIDTH;
  const width = TOOL_PADDING + Math.max(named, tagged);
  const tool = { ...TOOL, width: Math.min(260, width), narrowWidth: Math.min(190, width) };
  const names = hasText ? [tool, ARGUMENTS] : [TOOL];
  const cost = partlyPriced
    ? [
        {
          ...costColumn<ResultProfile>(isEstimate, ({ block }) => partlyPriced.blocks.has(block.id)),
          needsWidth: hasText ? 560 : 0,
        },
      ]
    : [];
  return [...names, ...FIGURES, carriedColumn(results, isEstimate), ...cost];
}

export function ResultsTable({ threadId, results, partlyPriced, subject, select, ...rest }: Props): VNode {
  const host = useHost();
  const columns = useMemo(
    () => columnsFor(results, host.hasText, partlyPriced),
    [results, host, partlyPriced],
  );
  return (
    <DataTable
      id="results"
      label="Tool results"
      columns={columns}
      rows={results}
      selected={subject.kind === "block" ? subject.result : undefined}
      isOverBudget={(result) => result.overBudget}
      onSelect={({ block }) => select({ kind: "block", blockId: block.id })}
      onOpen={({ block }) => host.hasText && host.post({ type: "openPayload", threadId, blockId: block.id })}
      {...rest}
    />
  );
}
