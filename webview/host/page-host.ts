import { Adviser } from "../../src/advice/advise";
import { mergeBudgets, type Budgets } from "../../src/analysis/budgets";
import { inOneShape } from "../../src/model/copies";
import { searchPattern } from "../../src/model/text-search";
import { excerptOf } from "../../src/view/excerpt";
import type { BlockAddress, HostMessage, StandaloneData, ViewMessage } from "../../src/view/protocol";
import { followColorScheme } from "./color-scheme";
import type { Host } from "./host";

/** The chart is drawn first, and a budget typed to its end. */
const ADVICE_DELAY_MS = 300;

/** Answers the view's messages from the data in the page. */
export function pageHost(data: StandaloneData): Host {
  followColorScheme();
  for (const thread of data.document.transcript.threads) thread.blocks = thread.blocks.map(inOneShape);
  const listeners = new Set<(message: HostMessage) => void>();
  const tell = (message: HostMessage): void => listeners.forEach((listener) => listener(message));
  let adviceTimer: number | undefined;
  const adviseSoon = (budgets: Budgets): void => {
    clearTimeout(adviceTimer);
    adviceTimer = setTimeout(
      () => tell({ type: "advice", advice: new Adviser(budgets).add(data.document.transcript).advice() }),
      ADVICE_DELAY_MS,
    );
  };
  return {
    hasText: data.payloads !== null,
    hasWorkspace: false,
    post(message) {
      if (message.type === "openPayload") openInTab(payloadOf(data, message));
      const reply = answer(data, message);
      if (reply) queueMicrotask(() => tell(reply));
      if (reply && "budgets" in reply) adviseSoon(reply.budgets);
    },
    copy: (text) => void navigator.clipboard.writeText(text),
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    // The history entry survives a reload and leaves nothing behind in the browser's storage.
    savedState: (): unknown => history.state,
    saveState: (state) => history.replaceState(state, ""),
  };
}

function answer(data: StandaloneData, message: ViewMessage): HostMessage | null {
  switch (message.type) {
    case "ready":
      return { type: "document", document: data.document, budgets: data.budgets };
    case "setBudget":
      return {
        type: "budgets",
        budgets: mergeBudgets(data.budgets, { toolResult: message.tokens ?? undefined }),
      };
    case "getPayload": {
      const payload = excerptOf(payloadOf(data, message), message.query);
      return { type: "payload", requestId: message.requestId, payload };
    }
    case "search":
      return { type: "matches", requestId: message.requestId, blockIds: search(data, message) };
    default:
      return null;
  }
}

function payloadOf({ payloads }: StandaloneData, { threadId, blockId }: BlockAddress): string {
  return payloads?.[threadId]?.[blockId] ?? "";
}

function search(data: StandaloneData, { threadId, query }: { threadId: string; query: string }): number[] {
  const pattern = searchPattern(query);
  const blocks = data.document.transcript.threads.find(({ id }) => id === threadId)?.blocks ?? [];
  const textOf = (blockId: number | null): string =>
    blockId === null ? "" : payloadOf(data, { threadId, blockId });
  return blocks
    .filter(
      ({ id, label, result }) =>
        result && [label, textOf(result.callBlockId), textOf(id)].some((text) => text.search(pattern) >= 0),
    )
    .map(({ id }) => id);
}

function openInTab(text: string): void {
  window.open(URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" })));
}
