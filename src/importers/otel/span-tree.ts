import type { Exchange } from "../exchanges/exchange";
import type { SentPiece } from "../exchanges/tracked-list";
import type { RecordContext } from "../format";
import type { SpanRole } from "./call";
import type { Span } from "./spans";

/** What is kept of a span. Its ids are unique across traces. */
export interface KeptSpan extends Omit<Span, "attributes" | "library"> {
  role: SpanRole;
  call?: { exchange: Exchange<SentPiece>; context: RecordContext };
}

export interface SpanNode {
  span: KeptSpan;
  /** The nearest agent or tool span above this one. */
  scope?: SpanNode;
  /** The nearest call span above this one, within its scope. */
  wrapper?: SpanNode;
  /** How many call spans have this one as their wrapper. */
  wrapped: number;
}

/** The spans in order of their start. Parents are written after their children, or not at all. */
export function linkSpans(spans: Map<string, KeptSpan>): SpanNode[] {
  const children = new Map<string, KeptSpan[]>();
  for (const span of spans.values()) {
    const siblings = children.get(span.parentId) ?? [];
    siblings.push(span);
    children.set(span.parentId, siblings);
  }
  const nodes = new Map<KeptSpan, SpanNode>();
  for (const span of spans.values()) if (!spans.has(span.parentId)) nodes.set(span, { span, wrapped: 0 });
  // Iterating a map reaches what is added meanwhile.
  for (const parent of nodes.values()) {
    const { role, id } = parent.span;
    if (role === "call" && parent.wrapper) parent.wrapper.wrapped++;
    const above =
      role === "agent" || role === "tool"
        ? { scope: parent }
        : { scope: parent.scope, wrapper: role === "call" ? parent : parent.wrapper };
    for (const span of children.get(id) ?? []) nodes.set(span, { span, ...above, wrapped: 0 });
  }
  return Array.from(spans.values(), (span) => nodes.get(span) ?? { span, wrapped: 0 }).sort(
    (a, b) => (a.span.start ?? 0) - (b.span.start ?? 0),
  );
}

/** Each layer of a client may log the same call. The innermost counts, and borrows what only the others have. */
export function callAt(node: SpanNode): KeptSpan["call"] {
  const { call } = node.span;
  if (!call || node.wrapped > 0) return undefined;
  let { exchange } = call;
  for (let outer = node.wrapper; outer?.wrapped === 1 && outer.span.call; outer = outer.wrapper) {
    exchange = completed(exchange, outer.span.call.exchange);
  }
  return { ...call, exchange };
}

function completed(inner: Exchange<SentPiece>, outer: Exchange<SentPiece>): Exchange<SentPiece> {
  if (typeof inner.reply !== "object" || typeof outer.reply !== "object") return inner;
  const { usage } = inner.reply.usage.output === null ? outer.reply : inner.reply;
  const [{ setup, history }, { pieces }] =
    inner.history.length > 0 ? [inner, inner.reply] : [outer, outer.reply];
  return {
    ...inner,
    model: inner.model ?? outer.model,
    setup,
    history,
    reply: { ...inner.reply, pieces, usage },
  };
}
