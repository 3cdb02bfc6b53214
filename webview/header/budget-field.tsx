import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Budgets } from "../../src/analysis/budgets";
import { exactTokens, plural } from "../../src/analysis/wording";
import { parseBudget } from "./parse-budget";

interface Props {
  budgets: Budgets;
  onBudget: (tokens: number | null) => void;
}

export function BudgetField({ budgets, onBudget }: Props): VNode {
  const [draft, setDraft] = useState<string | null>(null);
  const invalid = draft !== null && draft.trim() !== "" && parseBudget(draft) === null;
  const exceptions = Object.entries(budgets.perTool).map(
    ([tool, tokens]) => `${tool}: ${exactTokens(tokens)}`,
  );

  const edit = (text: string): void => {
    setDraft(text);
    const tokens = parseBudget(text);
    if (tokens !== null || text.trim() === "") onBudget(tokens);
  };

  return (
    <label
      class="field budget"
      title="Tokens for one tool result. Empty the field to go back to the configured budget."
    >
      <span class="muted">Result budget</span>
      <input
        data-testid="budget"
        inputMode="numeric"
        value={draft ?? exactTokens(budgets.toolResult)}
        placeholder={exactTokens(budgets.toolResult)}
        aria-invalid={invalid}
        onInput={(event) => edit(event.currentTarget.value)}
        onBlur={() => setDraft(null)}
        onKeyDown={(event) => event.key === "Enter" && setDraft(null)}
      />
      {exceptions.length > 0 && (
        <span class="muted" title={exceptions.join("\n")}>
          {plural(exceptions.length, "exception")}
        </span>
      )}
      {invalid && (
        <span class="field-error" role="alert">
          Enter a number of tokens, such as 2000 or 2k.
        </span>
      )}
    </label>
  );
}
