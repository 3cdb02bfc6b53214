import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { withoutTurnsText } from "../src/analysis/failed-calls";
import { withModelSettings } from "../src/analysis/model-settings";
import { profileThread } from "../src/analysis/profile";
import type { Thread } from "../src/model/transcript";
import type { ViewDocument } from "../src/view/protocol";
import { Notices } from "./header/notices";
import { TitleBar } from "./header/title-bar";
import { Showing } from "./host/showing";
import type { Session } from "./state/use-session";
import { inThread } from "./state/view-state";
import { ThreadView } from "./thread-view";
import { showWhatIf } from "./what-if/toggle";

type Props = Omit<Session, "load"> & { document: ViewDocument };

export function TranscriptView({ document, budgets, advice, state, change, setBudget }: Props): VNode {
  const { threads } = document.transcript;
  const main = threads[0] as Thread;
  const thread = threads.find(({ id }) => id === state.threadId) ?? main;
  // A thread keeps its lists while only others grow.
  const profile = useMemo(
    () => profileThread(thread, budgets),
    [thread.turns, thread.blocks, thread.deferredTools.length, budgets],
  );
  const runTurns = useMemo(
    () => threads.flatMap((other) => withModelSettings(other, budgets.models).turns),
    [threads, budgets.models],
  );
  return (
    <>
      <TitleBar
        document={document}
        thread={thread}
        budgets={budgets}
        onThread={(threadId) => change(inThread(threadId))}
        onBudget={setBudget}
        whatIfIsOpen={state.whatIfIsOpen}
        onWhatIf={(isOpen) => showWhatIf(isOpen, state, change)}
      />
      <Notices document={document} />
      {profile.peak ? (
        <ThreadView
          key={thread.id}
          {...{ profile, runTurns, budgets, advice, state, change }}
          format={document.transcript.agent ?? document.transcript.format}
          scope={threads.length > 1 ? "thread" : "run"}
          peak={profile.peak}
        />
      ) : (
        <div class="status">
          <Showing threadId={thread.id} />
          <h2 data-testid="headline">{withoutTurnsText(document.transcript.failedCalls)}</h2>
          <p class="muted">
            A turn is one model call that was answered, and this thread has none to chart.
            {threads.length > 1 && " Choose another thread above."}
          </p>
        </div>
      )}
    </>
  );
}
