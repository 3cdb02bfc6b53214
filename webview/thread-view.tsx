import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Budgets } from "../src/analysis/budgets";
import { partEstimates } from "../src/analysis/estimates";
import type { ComposedTurn } from "../src/analysis/composition";
import type { ThreadProfile } from "../src/analysis/profile";
import { ChartPanel } from "./chart/chart-panel";
import { fitRange, rangeShowing } from "./chart/range";
import { DetailPane } from "./detail/detail-pane";
import { Summary } from "./header/summary";
import { anchorTurn, findSubject, type Select, type Subject } from "./state/subject";
import type { Change, ViewState } from "./state/view-state";
import { TablePanel } from "./tables/table-panel";

interface Props {
  profile: ThreadProfile;
  peak: ComposedTurn;
  budgets: Budgets;
  state: ViewState;
  change: Change;
}

/** One selection drives the chart, the tables and the detail pane. */
export function ThreadView({ profile, peak, budgets, state, change }: Props): VNode {
  const turnCount = profile.turns.length;
  const partIsEstimate = useMemo(() => partEstimates(profile.thread), [profile.thread]);
  const range = useMemo(() => fitRange(state.zoom, turnCount), [state.zoom, turnCount]);
  const subject = useMemo<Subject>(
    () => (state.selection && findSubject(profile, state.selection)) ?? { kind: "turn", turn: peak },
    [profile, state.selection],
  );

  const select: Select = (selection) => {
    const chosen = findSubject(profile, selection);
    const turn = anchorTurn(chosen);
    const otherTool = chosen?.kind === "block" && chosen.result && chosen.result.tool !== state.toolFilter;
    change({
      selection,
      zoom: state.zoom && turn !== undefined ? rangeShowing(range, turn, turnCount) : state.zoom,
      toolFilter: selection.kind === "tool" ? selection.tool : otherTool ? null : state.toolFilter,
    });
  };

  const shared = { profile, subject, select };
  return (
    <div class="thread">
      <Summary profile={profile} peak={peak} select={select} />
      <ChartPanel
        {...shared}
        {...{ budgets, range, partIsEstimate, change }}
        hiddenParts={state.hiddenParts}
      />
      <TablePanel {...shared} {...{ partIsEstimate, state, change }} />
      <DetailPane {...shared} partIsEstimate={partIsEstimate} />
    </div>
  );
}
