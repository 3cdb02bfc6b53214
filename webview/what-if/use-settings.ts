import { useEffect, useMemo, useRef } from "preact/hooks";
import { contextBudget, type Budgets } from "../../src/analysis/budgets";
import type { ThreadProfile } from "../../src/analysis/profile";
import { unrepeatableTools } from "../../src/simulate/recommend";
import { MIN_PAGE_TOKENS, type Strategy } from "../../src/simulate/strategy";
import { useHost } from "../host/host";
import type { Change, ViewState } from "../state/view-state";
import { defaultSettings, strategyOf, summaryThresholdFor, type Adjust, type Settings } from "./settings";

export interface Controls {
  settings: Settings;
  /** The same object for as long as it says the same. */
  strategy: Strategy;
  adjust: Adjust;
}

/** How long the controls rest before their strategy counts as chosen. */
const SETTLE_MS = 400;

export function useSettings(
  { thread, turns, peak }: ThreadProfile,
  budgets: Budgets,
  chosen: ViewState["whatIf"],
  change: Change,
): Controls {
  const host = useHost();
  const defaults = useMemo(() => {
    const budget = contextBudget(budgets, peak?.window ?? null);
    return defaultSettings({
      pageTokens: Math.max(MIN_PAGE_TOKENS, budgets.toolResult),
      excludeTools: unrepeatableTools(thread),
      budget,
      summaryThreshold: summaryThresholdFor(budget, turns[0]?.total ?? 0, peak?.total ?? 0),
    });
  }, [thread, budgets]);
  const settings = { ...defaults, ...chosen };
  const present = strategyOf(settings);
  const strategy = useMemo(() => present, [JSON.stringify(present)]);

  // A view that is only restored, or whose file grows, has chosen nothing.
  const isTouched = useRef(false);
  useEffect(() => {
    if (!isTouched.current) return undefined;
    const timer = setTimeout(() => {
      isTouched.current = false;
      host.post({ type: "chooseStrategy", strategy });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [strategy, chosen]);

  const adjust: Adjust = (changed) => {
    isTouched.current = true;
    change({ whatIf: { ...chosen, ...changed } });
  };
  return { settings, strategy, adjust };
}
