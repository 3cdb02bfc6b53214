import type { VNode } from "preact";
import type { Action, Advice } from "../../src/advice/advise";
import { SAVINGS_NOTE, savingText } from "../../src/advice/wording";
import type { Thread } from "../../src/model/transcript";
import type { Strategy } from "../../src/simulate/strategy";
import { OPEN_HOME } from "../../src/view/protocol";
import { LineToCopy } from "../common/line-to-copy";
import { useHost } from "../host/host";
import { useToolHome } from "../host/requests";
import { Button } from "../toolkit";

interface Props {
  advice: Advice;
  thread: Thread;
  simulate: (strategy: Strategy) => void;
}

export function ActionList({ advice: { actions, total }, thread, simulate }: Props): VNode {
  return (
    <section class="action-list" data-testid="actions" aria-label="What to change" tabIndex={0}>
      <ol>
        {actions.map((action) => {
          const { title, how, saves, copy = [], strategy } = action;
          return (
            <li key={title}>
              <div class="actions">
                <p>
                  <b>{title}.</b> <span class="muted">Would have saved {savingText(saves, total)}.</span>
                </p>
                {strategy && (
                  <button class="link" onClick={() => simulate(strategy)}>
                    Simulate
                  </button>
                )}
                <TakeAction thread={thread} action={action} appearance="secondary" />
              </div>
              <p>{how}</p>
              {copy.map((line) => (
                <LineToCopy key={line.text} {...line} />
              ))}
            </li>
          );
        })}
      </ol>
      <p class="note">{SAVINGS_NOTE}</p>
    </section>
  );
}

interface TakeProps {
  thread: Thread;
  action: Action;
  appearance: "primary" | "secondary";
}

/** The way to the change, where the editor can make it. Paging has one once the tool's code or server is found. */
export function TakeAction({ thread, action: { strategy }, appearance }: TakeProps): VNode | null {
  const host = useHost();
  const pagedTools = strategy?.page?.tools ?? [];
  const home = useToolHome(thread, pagedTools[0] ?? null);
  if (!strategy || !host.hasWorkspace || (strategy.page && !home)) return null;
  return (
    <Button
      appearance={appearance}
      testId="take-action"
      onClick={() => host.post({ type: "applyStrategy", strategy, pagedTools })}
    >
      {!home ? "Add Context Editing" : home === "handler" ? "Fix the handler" : OPEN_HOME[home]}
    </Button>
  );
}
