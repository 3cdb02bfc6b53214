import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { DEFAULT_BUDGETS, mergeBudgets, type Budgets } from "../../src/analysis/budgets";
import type { RunAdvice, ViewDocument } from "../../src/view/protocol";
import type { Host } from "../host/host";
import { inThread, restoreState, type Change, type ViewState } from "./view-state";

export type Load =
  | { status: "loading"; fraction: number }
  | { status: "ready"; document: ViewDocument }
  | { status: "failed"; message: string }
  | { status: "cancelled" };

export interface Session {
  load: Load;
  budgets: Budgets;
  /** Null until it has been worked out. */
  advice: RunAdvice | null;
  state: ViewState;
  change: Change;
  setBudget: (tokens: number | null) => void;
}

/** Browsers refuse to save history state many times a second. */
const SAVE_DELAY_MS = 50;

/** What the host has said and what the user has chosen. */
export function useSession(host: Host): Session {
  const [load, setLoad] = useState<Load>({ status: "loading", fraction: 0 });
  const [budgets, setBudgets] = useState(DEFAULT_BUDGETS);
  const [advice, setAdvice] = useState<RunAdvice | null>(null);
  const [state, setState] = useState(() => restoreState(host.savedState()));
  const change = useCallback<Change>((changed) => setState((before) => ({ ...before, ...changed })), []);

  useEffect(() => {
    const timer = setTimeout(() => host.saveState(state), SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [host, state]);

  useLayoutEffect(() => {
    // Most often they are the same, or confirm the user's own change, which is already on show.
    const takeBudgets = (sent: Budgets): void =>
      setBudgets((shown) => (JSON.stringify(shown) === JSON.stringify(sent) ? shown : sent));
    const stopListening = host.listen((message) => {
      switch (message.type) {
        case "progress":
          setLoad({ status: "loading", fraction: message.fraction });
          setAdvice(null);
          break;
        case "document":
          takeBudgets(message.budgets);
          setLoad({ status: "ready", document: message.document });
          break;
        case "budgets":
          takeBudgets(message.budgets);
          break;
        case "advice":
          setAdvice(message.advice);
          break;
        case "failed":
          setLoad({ status: "failed", message: message.message });
          break;
        case "cancelled":
          setLoad({ status: "cancelled" });
          break;
        case "reveal":
          change({
            ...inThread(message.threadId),
            selection: { kind: "block", blockId: message.blockId },
            tab: "results",
            query: "",
          });
          break;
        case "revealFinding": {
          const { threadId, turn, blockId } = message;
          const selection =
            blockId === undefined ? { kind: "turn" as const, turn } : { kind: "block" as const, blockId };
          change({ ...inThread(threadId), selection, tab: "findings" });
          break;
        }
        case "revealTool":
          change({
            ...inThread(message.threadId),
            selection: { kind: "tool", tool: message.tool },
            toolFilter: message.tool,
            tab: "results",
            query: "",
          });
          break;
        case "payload":
        case "handlerFound":
        case "matches":
        case "requestFailed":
          // These go to whoever asked: see host/requests.ts.
          break;
      }
    });
    host.post({ type: "ready" });
    return stopListening;
  }, [host]);

  const setBudget = (tokens: number | null): void => {
    if (tokens !== null) setBudgets((before) => mergeBudgets(before, { toolResult: tokens }));
    host.post({ type: "setBudget", tokens });
  };
  return { load, budgets, advice, state, change, setBudget };
}
