import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Saving } from "../../src/advice/lever";
import { canBePaged } from "../../src/advice/results";
import { noActionText, savingText } from "../../src/advice/wording";
import { resultBudget, type Budgets } from "../../src/analysis/budgets";
import type { Scope } from "../../src/analysis/headline";
import type { ThreadProfile } from "../../src/analysis/profile";
import { MIN_PAGE_TOKENS, type Strategy } from "../../src/simulate/strategy";
import type { RunAdvice } from "../../src/view/protocol";
import { Icon } from "../common/icon";
import { ActionList, TakeAction } from "./action-list";
import "./advice.css";

interface Props {
  profile: ThreadProfile;
  budgets: Budgets;
  format: string;
  scope: Scope;
  advice: RunAdvice | null;
  simulate: (strategy: Strategy) => void;
}

/** The line under the headline: what to change first. It opens to all the actions. */
export function FirstAction(props: Props): VNode {
  const { profile, scope, advice, simulate } = props;
  const [isOpen, setOpen] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const given = advice && "actions" in advice ? advice : null;
  const [first, ...others] = given?.actions ?? [];
  const paging = pagingToTry(props);
  const close = (): void => {
    setOpen(false);
    toggle.current?.focus();
  };
  return (
    <div
      class="first-action"
      data-testid="first-action"
      aria-busy={!advice}
      onKeyDown={({ key }) => key === "Escape" && close()}
      onFocusOut={({ currentTarget, relatedTarget }) => {
        if (relatedTarget instanceof Node && !currentTarget.contains(relatedTarget)) setOpen(false);
      }}
    >
      {given && first ? (
        <>
          <p>
            <b>{first.title}.</b>{" "}
            <span class="muted">
              Would have saved {savingText(rankedFigure(first.saves), given.total)}
              {scope === "thread" && " of the whole run"}.
            </span>
          </p>
          <TakeAction thread={profile.thread} action={first} appearance="primary" />
          <button
            ref={toggle}
            class="link"
            data-testid="all-actions"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            How{others.length > 0 && `, and ${others.length} more`}
            <Icon name="next" />
          </button>
          {isOpen && (
            <ActionList
              advice={given}
              thread={profile.thread}
              simulate={(strategy) => {
                setOpen(false);
                simulate(strategy);
              }}
            />
          )}
        </>
      ) : (
        <p class="muted">{withoutAction(advice)}</p>
      )}
      {paging && (
        <button key="paging" class="link" data-testid="simulate-paging" onClick={() => simulate(paging)}>
          Simulate paging
        </button>
      )}
    </div>
  );
}

/** The line has room for one figure: the one that ranks the actions. */
const rankedFigure = (saves: Saving): Saving => (saves.cost ? { ...saves, sentTokens: 0 } : saves);

function withoutAction(advice: RunAdvice | null): string {
  if (!advice) return "Working out what to change first…";
  return "failure" in advice ? `What to change is unknown. ${advice.failure}` : noActionText(advice);
}

/** The paging that is advised, or else that of the heaviest tool at its budget. */
function pagingToTry({ profile: { tools }, budgets, format, advice }: Props): Strategy | undefined {
  const actions = advice && "actions" in advice ? advice.actions : [];
  const advised = actions.find(
    ({ strategy, target }) => strategy?.page && tools.some(({ tool }) => tool === target),
  );
  if (advised) return advised.strategy;
  const [top] = tools;
  if (!top?.carriedTokens || !canBePaged(format, top.tool)) return undefined;
  return { page: { tokens: Math.max(MIN_PAGE_TOKENS, resultBudget(budgets, top.tool)), tools: [top.tool] } };
}
