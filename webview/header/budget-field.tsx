import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Budgets } from "../../src/analysis/budgets";
import { exactTokens, plural } from "../../src/analysis/wording";
import { useHost } from "../host/host";
import { parseBudget } from "./parse-budget";
import { useTypedNumber } from "./use-typed-number";

interface Props {
  budgets: Budgets;
  onBudget: (tokens: number | null) => void;
}

export function BudgetField({ budgets, onBudget }: Props): VNode {
  const host = useHost();
  /** Null while the configured budget holds. */
  const [typed, setTyped] = useState<number | null>(null);
  const { isUnclear, input } = useTypedNumber({
    value: typed,
    shown: exactTokens(budgets.toolResult),
    read: (text) => (text.trim() === "" ? null : (parseBudget(text) ?? undefined)),
    onValue: (tokens) => {
      setTyped(tokens);
      onBudget(tokens);
    },
  });
  const exceptions = Object.entries(budgets.perTool).map(
    ([tool, tokens]) => `${tool}: ${exactTokens(tokens)}`,
  );

  return (
    <label
      class="field budget"
      title="Tokens for one tool result. Empty the field to go back to the configured budget."
    >
      <span class="muted">Result budget</span>
      <input
        aria-label="Result budget"
        data-testid="budget"
        placeholder={exactTokens(budgets.toolResult)}
        {...input}
      />
      {host.hasWorkspace && typed !== null && (
        <button
          class="link"
          data-testid="save-budget"
          title="Write this budget to .context-budget.json"
          onClick={() => {
            host.post({ type: "saveBudget", tokens: typed });
            setTyped(null);
          }}
        >
          Save
        </button>
      )}
      {exceptions.length > 0 && (
        <span class="muted" title={exceptions.join("\n")}>
          {plural(exceptions.length, "exception")}
        </span>
      )}
      {isUnclear && (
        <span class="field-error" role="alert">
          Enter a number of tokens, such as 2000 or 2k.
        </span>
      )}
    </label>
  );
}
