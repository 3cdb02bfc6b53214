// For formats that log each model call as a step of a trace, in any order.
import type { DraftThread, Usage } from "../../model/draft";
import { withCacheOnTop } from "../dialects/framework-usage";
import { mapPieces, piecesOf, type Exchange } from "../exchanges/exchange";
import type { Format, Importer, RecordContext } from "../format";
import { asText, type JsonObject } from "../json";
import { PiecePool } from "../piece-pool";
import { callAt, linkSpans, type KeptSpan } from "./span-tree";
import { TraceThreads } from "./trace-threads";

export interface TraceStep extends Omit<KeptSpan, "call"> {
  /** Set on a model call. */
  readCall?: (() => Exchange) | undefined;
  /** Set where a call's input may or may not hold the cached part. */
  counting?: { producer: string; showsCacheOnTop: boolean } | undefined;
  /** Set on a tool's step, where it names the call that it answers. */
  callId?: string | undefined;
}

interface TraceFormat extends Pick<Format, "id" | "description" | "recognises" | "longList"> {
  /** Undefined for a record that is not of the format. */
  stepsOf: (record: JsonObject) => TraceStep[] | undefined;
  /** What to do about calls that were logged without their messages. */
  toCaptureContent: string;
}

export function traceFormat(format: TraceFormat): Format {
  const { id, description, recognises, longList, stepsOf } = format;
  return {
    id,
    description,
    recognises,
    longList,
    pieces: (record) =>
      (stepsOf(record) ?? []).flatMap(({ readCall }) => (readCall ? piecesOf(readCall()) : [])),
    createImporter: () => new TraceImporter(format),
  };
}

/** Calls are kept, and sorted into threads when those are asked for. */
class TraceImporter implements Importer {
  private readonly spans = new Map<string, KeptSpan>();
  private readonly pool = new PiecePool();
  private readonly failedCallIds = new Set<string>();
  /** By producer, the replies whose input is taken to hold the cached part. Null once one has shown that it does not. */
  private readonly undecided = new Map<string, Array<{ usage: Usage }> | null>();
  private warnedOfNoMessages = false;
  private drafts: DraftThread[] | undefined;

  constructor(private readonly format: TraceFormat) {}

  read(record: JsonObject, context: RecordContext): void {
    const steps = this.format.stepsOf(record);
    if (!steps) context.skipUnknown(asText(record.type ?? Object.keys(record).join("+")));
    for (const step of steps ?? []) this.keep(step, context);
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
        `Some calls have no readable messages, so their prompts count as unlogged. ${this.format.toCaptureContent}`,
      );
      this.warnedOfNoMessages = true;
    }
    return new TraceThreads(nodes, this.failedCallIds).drafts();
  }

  private keep({ readCall, callId, counting, ...step }: TraceStep, context: RecordContext): void {
    const id = `${step.traceId}/${step.id || this.spans.size}`;
    const call = readCall && this.placeCall(readCall(), context);
    if (counting && typeof call?.exchange.reply === "object") this.decideCache(counting, call.exchange.reply);
    const earlier = this.spans.get(id);
    // An exporter that retries writes the same span again.
    if (earlier?.call && (earlier.start !== step.start || !call))
      context.warn("Two spans have the same id. Only the later one is counted.");
    this.spans.set(id, { ...step, id, parentId: `${step.traceId}/${step.parentId}`, call });
    if (step.role === "tool" && step.failed && callId) this.failedCallIds.add(callId);
  }

  private placeCall(read: Exchange, context: RecordContext): KeptSpan["call"] {
    const exchange = mapPieces(read, (piece) => this.pool.place(piece, context));
    if (exchange.reply === "failed") context.warn("A call failed. It is not counted as a turn.");
    return { exchange, context };
  }

  /** A span whose input is larger than its cached part fits both ways of counting, so its producer's others decide. */
  private decideCache(
    { producer, showsCacheOnTop }: NonNullable<TraceStep["counting"]>,
    reply: { usage: Usage },
  ): void {
    const earlier = this.undecided.get(producer);
    const waiting = earlier ?? [];
    if (!showsCacheOnTop) waiting.push(reply);
    const isOnTop = showsCacheOnTop || earlier === null;
    this.undecided.set(producer, isOnTop ? null : waiting);
    for (const held of isOnTop ? waiting : []) held.usage = withCacheOnTop(held.usage);
  }
}
