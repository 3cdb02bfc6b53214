import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Comparison } from "../../src/analysis/comparison";
import { exactTokens } from "../../src/analysis/wording";
import type { Sort, Tab } from "../state/view-state";
import { DataTable } from "../tables/data-table";
import { Tabs } from "../tables/tabs";
import type { TurnSelection } from "./curve-chart";
import { toolColumns } from "./tool-columns";
import { turnColumns } from "./turn-columns";

/** The change per tool, and the chart's data. */
export function Tables({ comparison, turn, selectTurn }: TurnSelection & { comparison: Comparison }): VNode {
  const { before, after } = comparison;
  const { tools, cost } = comparison.run;
  const [tab, setTab] = useState<Tab>("tools");
  const [tool, selectTool] = useState<string>();
  const [toolSort, setToolSort] = useState<Sort>({ column: "change", descending: true });
  const [turnSort, setTurnSort] = useState<Sort>({ column: "turn", descending: false });
  const turns = useMemo(
    () => Array.from({ length: Math.max(before.curve.length, after.curve.length) }, (_, at) => at + 1),
    [comparison],
  );
  return (
    <section class="tables" aria-label="Tables">
      <div class="table-toolbar">
        <Tabs
          tabs={[
            { id: "tools", name: "Tools", count: exactTokens(tools.length) },
            { id: "turns", name: "Turns", count: null },
          ]}
          active={tab}
          onTab={setTab}
        />
      </div>
      <div class="tab-panel" role="tabpanel" aria-labelledby={`tab-${tab}`}>
        {tab === "tools" && (
          <DataTable
            id="tools"
            label="The change per tool"
            columns={toolColumns(cost.before.value !== null || cost.after.value !== null)}
            rows={tools}
            sort={toolSort}
            onSort={setToolSort}
            selected={tools.find((row) => row.tool === tool)}
            onSelect={(row) => selectTool(row.tool)}
            empty="Neither run has a tool result."
          />
        )}
        {tab === "turns" && (
          <DataTable
            id="turns"
            label="Context per turn"
            columns={turnColumns(comparison)}
            rows={turns}
            sort={turnSort}
            onSort={setTurnSort}
            selected={turn ?? undefined}
            onSelect={selectTurn}
          />
        )}
      </div>
    </section>
  );
}
