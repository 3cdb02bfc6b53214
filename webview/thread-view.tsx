import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Budgets } from "../src/analysis/budgets";
import { partEstimates } from "../src/analysis/estimates";
import type { ComposedTurn } from "../src/analysis/composition";
import type { Scope } from "../src/analysis/headline";
import type { ThreadProfile } from "../src/analysis/profile";
import type { Turn } from "../src/model/transcript";
import type { Strategy } from "../src/simulate/strategy";
import type { RunAdvice } from "../src/view/protocol";
import { FirstAction } from "./advice/first-action";
import { ChartPanel } from "./chart/chart-panel";
import { MODES } from "./chart/modes";
import { fitRange, rangeShowing } from "./chart/range";
import { findPartlyPriced } from "./common/partly-priced";
import { QueryContext } from "./common/search";
import { DetailPane } from "./detail/detail-pane";
import { Summary } from "./header/summary";
import { Showing } from "./host/showing";
import { anchorTurn, findSubject, type Select, type Subject } from "./state/subject";
import type { Change, ViewState } from "./state/view-state";
import { TablePanel } from "./tables/table-panel";
import { settingsFor } from "./what-if/settings";
import { showWhatIf } from "./what-if/toggle";
import { useReplay } from "./what-if/use-replay";
import { useSettings } from "./what-if/use-settings";
import { WhatIfPanel } from "./what-if/what-if-panel";

interface Props {
  profile: ThreadProfile;
  /** The turns of all threads. */
  runTurns: Turn[];
  peak: ComposedTurn;
  budgets: Budgets;
  format: string;
  scope: Scope;
  advice: RunAdvice | null;
  state: ViewState;
  change: Change;
}

/** One selection drives the chart, the tables and the detail pane. */
export function ThreadView(props: Props): VNode {
  const { profile, runTurns, peak, budgets, format, scope, advice, state, change } = props;
  const turnCount = profile.turns.length;
  const partIsEstimate = useMemo(() => partEstimates(profile.thread), [profile.thread]);
  const partlyPriced = useMemo(() => findPartlyPriced(profile.thread), [profile.thread]);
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

  const explainCost = (turn: number): void => {
    select({ kind: "turn", turn });
    change({ mode: "cost" });
  };

  const controls = useSettings(profile, budgets, state.whatIf, change);
  const replay = useReplay(profile.thread, state.whatIfIsOpen ? controls.strategy : null);
  const simulate = (strategy: Strategy): void => {
    controls.adjust(settingsFor(strategy));
    showWhatIf(true, state, change);
  };

  // The line on the chart is the budget that Recommend works to.
  const context = (state.whatIfIsOpen ? state.whatIf.budget : null) ?? budgets.context;
  const chartBudgets = useMemo(() => ({ ...budgets, context }), [budgets, context]);

  const turn = anchorTurn(subject) ?? peak.index;
  const mode = MODES[state.mode];
  const shared = { profile, subject, select };
  return (
    <div class={state.whatIfIsOpen ? "thread with-what-if" : "thread"}>
      <Showing
        threadId={profile.thread.id}
        turn={turn}
        strategy={state.whatIfIsOpen ? controls.strategy : undefined}
      />
      <Summary {...{ profile, runTurns, peak, scope, select, explainCost }}>
        <FirstAction {...{ profile, budgets, format, scope, advice, simulate }} />
      </Summary>
      <ChartPanel
        {...shared}
        budgets={chartBudgets}
        {...{ range, mode, replay, partIsEstimate, change }}
        hiddenParts={state.hiddenParts}
      />
      {state.whatIfIsOpen && (
        <WhatIfPanel
          {...{ profile, controls, replay, mode }}
          turn={turn}
          onClose={() => showWhatIf(false, state, change)}
        />
      )}
      <TablePanel {...shared} {...{ budgets, format, partIsEstimate, partlyPriced, state, change }} />
      <QueryContext.Provider value={state.query.trim()}>
        <DetailPane {...shared} {...{ partIsEstimate, partlyPriced }} />
      </QueryContext.Provider>
    </div>
  );
}
