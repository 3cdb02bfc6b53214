import { useEffect, useState } from "preact/hooks";
import type { HostMessage, PayloadExcerpt, ToolHome, ViewMessage } from "../../src/view/protocol";
import type { Thread } from "../../src/model/transcript";
import { useHost } from "./host";

export type Answer<Value> =
  { status: "waiting" } | { status: "done"; value: Value } | { status: "failed"; message: string };

type Reply = Extract<HostMessage, { requestId: number }>;

const SEARCH_DELAY_MS = 150;
/** Walking down a table must not read every payload on the way. */
const PAYLOAD_DELAY_MS = 40;

/** A search reads the whole run or workspace, and a run may grow many times a second. */
const ASK_AGAIN_MS = 1000;

// A reply meant for an earlier load of the page must not match a request of this one.
let lastRequestId = Date.now();

/** The reply to the present subject, or null while there is none. Replies to earlier subjects are dropped. */
function useReply(
  thread: Thread,
  subject: string | number,
  delayMs: number,
  request: ((requestId: number) => ViewMessage) | null,
): Reply | null {
  const host = useHost();
  const [latest, setLatest] = useState<{ thread: Thread; subject: string | number; reply: Reply } | null>(
    null,
  );
  const [round, setRound] = useState(0);
  useEffect(() => {
    if (!request) return undefined;
    const requestId = ++lastRequestId;
    const stopListening = host.listen((reply) => {
      if ("requestId" in reply && reply.requestId === requestId) setLatest({ thread, subject, reply });
    });
    const timer = setTimeout(() => host.post(request(requestId)), delayMs);
    return () => {
      clearTimeout(timer);
      stopListening();
    };
  }, [host, thread.id, subject, round]);

  // A growing thread is asked about again once it has been answered, and keeps that reply meanwhile.
  const answered = latest?.thread.id === thread.id && latest.subject === subject ? latest : null;
  const isBehind = answered !== null && answered.thread.blocks !== thread.blocks;
  useEffect(() => {
    if (!isBehind) return undefined;
    const timer = setTimeout(() => setRound((before) => before + 1), ASK_AGAIN_MS);
    return () => clearTimeout(timer);
  }, [answered, isBehind]);
  return answered?.reply ?? null;
}

function unanswered(reply: Reply | null): Answer<never> {
  return reply?.type === "requestFailed"
    ? { status: "failed", message: reply.message }
    : { status: "waiting" };
}

export function usePayload(thread: Thread, blockId: number, query?: string): Answer<PayloadExcerpt> {
  const reply = useReply(thread, `${blockId} ${query ?? ""}`, PAYLOAD_DELAY_MS, (requestId) => ({
    type: "getPayload",
    requestId,
    threadId: thread.id,
    blockId,
    query,
  }));
  return reply?.type === "payload" ? { status: "done", value: reply.payload } : unanswered(reply);
}

/** The ids of the matching results. An empty query gives null: everything matches. */
export function useMatches(thread: Thread, query: string): Answer<number[] | null> {
  const request = (requestId: number): ViewMessage => ({
    type: "search",
    requestId,
    threadId: thread.id,
    query,
  });
  const reply = useReply(thread, query, SEARCH_DELAY_MS, query === "" ? null : request);
  if (query === "") return { status: "done", value: null };
  return reply?.type === "matches" ? { status: "done", value: reply.blockIds } : unanswered(reply);
}

/** Null until the host has found one. */
export function useToolHome(thread: Thread, tool: string | null): ToolHome | null {
  const request =
    useHost().hasWorkspace && tool !== null
      ? (requestId: number): ViewMessage => ({ type: "findHandler", requestId, tool })
      : null;
  const reply = useReply(thread, tool ?? "", SEARCH_DELAY_MS, request);
  return reply?.type === "handlerFound" ? reply.home : null;
}
