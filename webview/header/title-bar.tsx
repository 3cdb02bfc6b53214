import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { resultBudget, type Budgets } from "../../src/analysis/budgets";
import { exactTokens, plural } from "../../src/analysis/wording";
import type { Thread } from "../../src/model/transcript";
import type { ViewDocument } from "../../src/view/protocol";
import { SyntheticTag } from "../common/synthetic-tag";
import { Button } from "../toolkit";
import { BudgetField } from "./budget-field";
import { ShareButton } from "./share-button";

interface Props {
  document: ViewDocument;
  thread: Thread;
  budgets: Budgets;
  onThread: (threadId: string) => void;
  onBudget: (tokens: number | null) => void;
  whatIfIsOpen: boolean;
  onWhatIf: (isOpen: boolean) => void;
}

const TITLE_LENGTH = 60;

export function TitleBar(props: Props): VNode {
  const { document, thread, budgets, onThread, onBudget, whatIfIsOpen, onWhatIf } = props;
  const { threads, isSynthetic } = document.transcript;
  const models = useMemo(() => [...new Set(thread.turns.flatMap(({ model }) => model ?? []))], [thread]);
  const facts = [models.join(", ") || "model unknown", plural(thread.turns.length, "turn")].join(" · ");
  const sizes = useMemo(
    () => (threads.length > 1 ? threads.map((other) => threadSize(other, budgets)) : []),
    [threads, budgets],
  );
  return (
    <header class="title-bar">
      <div class="title">
        <h1 class="clip" title={document.name}>
          {document.name}
        </h1>
        {isSynthetic && <SyntheticTag />}
        <span class="clip muted" title={facts}>
          {facts}
        </span>
      </div>
      <div class="actions">
        {threads.length > 1 && (
          <label class="field">
            <span class="muted">Thread</span>
            <select
              data-testid="thread"
              value={thread.id}
              onChange={(event) => onThread(event.currentTarget.value)}
            >
              {threads.map((option, position) => (
                <option key={option.id} value={option.id}>
                  {threadName(option, position)} ({sizes[position]})
                </option>
              ))}
            </select>
          </label>
        )}
        <BudgetField budgets={budgets} onBudget={onBudget} />
        {thread.turns.length > 0 && (
          <Button
            testId="toggle-what-if"
            aria-expanded={whatIfIsOpen}
            onClick={() => onWhatIf(!whatIfIsOpen)}
          >
            What if…
          </Button>
        )}
        <ShareButton />
      </div>
    </header>
  );
}

function threadName({ id, title }: Thread, position: number): string {
  if (position === 0) return "Main";
  const name = title ?? id;
  return name.length > TITLE_LENGTH ? `${name.slice(0, TITLE_LENGTH)}…` : name;
}

function threadSize({ turns, blocks }: Thread, budgets: Budgets): string {
  const over = blocks.filter(({ result, tokens, label }) => result && tokens > resultBudget(budgets, label));
  return plural(turns.length, "turn") + (over.length > 0 ? `, ${exactTokens(over.length)} over budget` : "");
}
