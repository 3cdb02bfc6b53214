import type { VNode } from "preact";
import { failedCallsText, withoutTurnsText } from "../../src/analysis/failed-calls";
import { plural } from "../../src/analysis/wording";
import { fillText, type LiveRun, type LiveState, type OtherRun } from "../../src/view/live-protocol";
import { FailedCallsNotice } from "../common/failed-calls";
import { Icon } from "../common/icon";
import { PaletteContext, useLivePalette } from "../theme/palette";
import { post, useEditorState } from "./editor";
import { Feed } from "./feed";
import { Gauge, Outlook, Parts } from "./gauge";
import { Spend } from "./spend";
import { TurnChart } from "./turn-chart";

export function LiveApp(): VNode {
  const state = useEditorState();
  const turnCount = state?.reading.status === "ready" ? (state.reading.summary.turns.at(-1)?.index ?? 0) : 0;
  return (
    <PaletteContext.Provider value={useLivePalette()}>
      <main data-testid="live" data-turns={turnCount}>
        {state === null && (
          <p class="muted" data-testid="live-status">
            No run to follow yet. Start an agent in this folder, and its context appears here as it grows.
          </p>
        )}
        {!!state?.others?.length && <OtherRuns runs={state.others} />}
        {state && <RunHeader run={state.run} turnCount={turnCount} />}
        {state && <Reading {...state} />}
      </main>
    </PaletteContext.Provider>
  );
}

function RunHeader({ run, turnCount }: { run: LiveRun; turnCount: number }): VNode {
  return (
    <header>
      <h1 class="clip" title={run.title}>
        {run.title}
      </h1>
      <p class="clip small muted" data-testid="run-state">
        <span class={run.active ? "dot active" : "dot"} aria-hidden />
        {[
          run.active ? "Live" : "Idle",
          run.agent,
          ...(turnCount > 0 ? [plural(turnCount, "turn")] : []),
        ].join(" · ")}
      </p>
      {run.pinned && (
        <p class="small muted" data-testid="pinned">
          Pinned ·{" "}
          <button class="link" title="Unpin this run" onClick={() => post({ type: "unpin" })}>
            Follow the growing run
          </button>
        </p>
      )}
    </header>
  );
}

function OtherRuns({ runs }: { runs: OtherRun[] }): VNode {
  return (
    <ul class="other-runs small" aria-label="Other live runs">
      {runs.map((run) => (
        <li key={run.path} data-testid="other-run">
          <span class="muted">Also live</span>
          <button
            class="link clip"
            title={`Pin ${run.title}`}
            onClick={() => post({ type: "pin", path: run.path })}
          >
            {run.title}
          </button>
          {run.isPastBudget && (
            <span role="img" aria-label="Past its context budget" title="Past its context budget">
              <Icon name="warning" />
            </span>
          )}
          <span>{fillText(run)}</span>
        </li>
      ))}
    </ul>
  );
}

function Reading({ reading, toolHomes }: LiveState): VNode {
  switch (reading.status) {
    case "loading":
      return <Status text="Reading the run…" />;
    case "waiting":
      return <Status text="Waiting for the run's file." detail={reading.message} />;
    case "failed":
      return (
        <>
          <Status text="This run could not be followed." detail={reading.message} />
          <button class="link" onClick={() => post({ type: "retry" })}>
            Try again
          </button>
        </>
      );
    case "ready": {
      const { summary } = reading;
      const turn = summary.turns.at(-1);
      const { failedCalls } = summary;
      if (!turn && failedCalls)
        return <Status text={withoutTurnsText(failedCalls)} detail={failedCallsText(failedCalls)} />;
      if (!turn) return <Status text="Waiting for the first model call." />;
      return (
        <>
          <FailedCallsNotice failed={failedCalls} />
          <Gauge turn={turn} budget={summary.contextBudget} />
          <Outlook forecast={summary.forecast} />
          <Spend summary={summary} turn={turn} />
          <Parts turn={turn} estimatedParts={summary.estimatedParts} />
          <TurnChart turns={summary.turns} budget={summary.contextBudget} />
          <Feed summary={summary} toolHomes={new Map(toolHomes)} />
        </>
      );
    }
  }
}

function Status({ text, detail }: { text: string; detail?: string }): VNode {
  return (
    <div role="status" data-testid="live-status">
      <p>{text}</p>
      {detail && <p class="small muted">{detail}</p>}
    </div>
  );
}
