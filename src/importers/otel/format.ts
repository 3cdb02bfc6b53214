// OpenTelemetry spans of model calls.
import type { DraftThread, Usage } from "../../model/draft";
import { withCacheOnTop } from "../dialects/framework-usage";
import { mapPieces, piecesOf } from "../exchanges/exchange";
import type { Format, Importer, RecordContext } from "../format";
import { asString, asText, type JsonObject } from "../json";
import { PiecePool } from "../piece-pool";
import { producerOf, readCall, roleOf, showsCacheOnTop } from "./call";
import { callAt, linkSpans, type KeptSpan } from "./span-tree";
import { spansOf, type Span } from "./spans";
import { TraceThreads } from "./trace-threads";

export const otel: Format = {
  id: "otel",
  description: "OpenTelemetry spans with GenAI or OpenInference attributes (OTLP JSON, Tempo, a flat list)",
  recognises: (record) => spansOf(record).some(({ attributes }) => roleOf(attributes) !== "other"),
  pieces: (record) =>
    spansOf(record).flatMap((span) => (roleOf(span.attributes) === "call" ? piecesOf(readCall(span)) : [])),
  createImporter: () => new OtelImporter(),
};

/** Spans come in any order, so calls are kept, and sorted into threads when those are asked for. */
class OtelImporter implements Importer {
  private readonly spans = new Map<string, KeptSpan>();
  private readonly pool = new PiecePool();
  private readonly failedCallIds = new Set<string>();
  /** By producer, the replies whose input is taken to hold the cached part. Null once one has shown that it does not. */
  private readonly undecided = new Map<string, Array<{ usage: Usage }> | null>();
  private warnedOfNoMessages = false;
  private drafts: DraftThread[] | undefined;

  read(record: JsonObject, context: RecordContext): void {
    const spans = spansOf(record);
    if (spans.length === 0 && !("resourceSpans" in record))
      context.skipUnknown(asText(record.type ?? Object.keys(record).join("+")));
    for (const span of spans) this.keep(span, context);
    this.drafts = undefined;
  }

  threads(): DraftThread[] {
    return (this.drafts ??= this.sortCalls());
  }

  private sortCalls(): DraftThread[] {
    const nodes = linkSpans(this.spans);
    const blind = nodes.map(callAt).find((call) => call?.exchange.history.length === 0);
    if (blind && !this.warnedOfNoMessages) {
      blind.context.warn(
        "Some calls have no readable messages, so their prompts count as unlogged. Have the instrumentation capture content, without a limit on the length of attributes.",
      );
      this.warnedOfNoMessages = true;
    }
    return new TraceThreads(nodes, this.failedCallIds).drafts();
  }

  private keep(span: Span, context: RecordContext): void {
    const { attributes, traceId, ...facts } = span;
    const role = roleOf(attributes);
    const id = `${traceId}/${span.id}`;
    const name = asString(attributes["gen_ai.agent.name"]) ?? span.name;
    const call = role === "call" ? this.placeCall(span, context) : undefined;
    const earlier = this.spans.get(id);
    // An exporter that retries writes the same span again.
    if (earlier?.call && (earlier.start !== span.start || !call))
      context.warn("Two spans have the same id. Only the later one is counted.");
    this.spans.set(id, { ...facts, traceId, id, parentId: `${traceId}/${span.parentId}`, name, role, call });
    const callId = asString(attributes["gen_ai.tool.call.id"] ?? attributes["tool_call.id"]);
    if (role === "tool" && span.failed && callId) this.failedCallIds.add(callId);
  }

  private placeCall(span: Span, context: RecordContext): KeptSpan["call"] {
    const exchange = mapPieces(readCall(span), (piece) => this.pool.place(piece, context));
    if (exchange.reply === "failed") context.warn("A call failed. It is not counted as a turn.");
    if (typeof exchange.reply === "object") this.decideCache(span, exchange.reply);
    return { exchange, context };
  }

  /** A span whose input is larger than its cached part fits both ways of counting, so its producer's others decide. */
  private decideCache(span: Span, reply: { usage: Usage }): void {
    const producer = producerOf(span);
    const earlier = this.undecided.get(producer);
    const isShown = showsCacheOnTop(span.attributes);
    const waiting = earlier ?? [];
    if (!isShown) waiting.push(reply);
    const isOnTop = isShown || earlier === null;
    this.undecided.set(producer, isOnTop ? null : waiting);
    for (const held of isOnTop ? waiting : []) held.usage = withCacheOnTop(held.usage);
  }
}
