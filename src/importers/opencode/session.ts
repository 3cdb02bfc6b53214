import type { DraftBlock, DraftThread } from "../../model/draft";
import { previewOf } from "../../model/piece";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import type { RecordContext } from "../format";
import { asTime } from "../figures";
import { asObject, asObjects, asText, type JsonObject } from "../json";
import { isSentAgain, stepsOf, systemPieces, type Step } from "./steps";

interface Clearing {
  stub: PlacedPiece;
  result: DraftBlock;
  /** The blocks of the result's message. */
  peers: DraftBlock[];
}

export function readSession(session: JsonObject, id: string, context: RecordContext): DraftThread {
  const messages = asObjects(session.messages);
  const reader = new SessionReader(new ThreadBuilder(id), context, messages);
  reader.builder.title = previewOf(asText(asObject(session.info).title)) || null;
  for (const piece of systemPieces(messages)) reader.builder.add(context.place(piece));
  for (const message of messages) reader.read(message);
  return reader.builder.draft();
}

class SessionReader {
  /** The blocks of each message so far. */
  private readonly history: DraftBlock[][] = [];
  private readonly positions = new Map<unknown, number>();
  private firstKept = 0;
  /** The latest request for a summary: its position, and the message from which it keeps the history. */
  private request: { position: number; tailId: unknown } | undefined;
  /** The request and the summary of the last compaction, which the next one replaces. */
  private lastSummary: DraftBlock[] = [];
  /** By the position of the first message that was written after them. */
  private readonly clearings = new Map<number, Clearing[]>();
  private readonly times: number[];

  constructor(
    readonly builder: ThreadBuilder,
    private readonly context: RecordContext,
    messages: JsonObject[],
  ) {
    this.times = messages.map(({ info }) => asTime(asObject(asObject(info).time).created) ?? 0);
  }

  read(message: JsonObject): void {
    const info = asObject(message.info);
    const position = this.history.length;
    for (const clearing of this.clearings.get(position) ?? []) this.clear(clearing);
    if (info.role !== "user" && info.role !== "assistant")
      this.context.warn("A message is neither the user's nor the model's. It is counted as the user's.");

    const blocks: DraftBlock[] = [];
    this.history.push(blocks);
    this.positions.set(info.id, position);
    for (const step of stepsOf(message)) this.addStep(step, blocks);
    if (!isSentAgain(message)) for (const block of blocks) this.builder.end(block);

    const request = asObjects(message.parts).find(({ type }) => type === "compaction");
    if (request) this.request = { position, tailId: request.tail_start_id };
    const isFinished = !info.error && Boolean(info.finish ?? asObject(info.time).completed);
    if (info.role === "assistant" && info.summary === true && isFinished) this.compact(position);
  }

  private addStep({ call, pieces }: Step, blocks: DraftBlock[]): void {
    if (call) this.builder.addTurn(call);
    for (const piece of pieces) {
      const [placed, result] = [this.context.place(piece), blocks.at(-1)];
      if (piece.clearedAt && result)
        this.planClearing(piece.clearedAt, { stub: placed, result, peers: blocks });
      else blocks.push(this.builder.add(placed, { isReply: call !== null && piece.kind !== "toolResults" }));
    }
  }

  private planClearing(time: number, clearing: Clearing): void {
    let [low, high] = [this.history.length, this.times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.times[middle] ?? 0) < time) low = middle + 1;
      else high = middle;
    }
    const planned = this.clearings.get(low);
    if (planned) planned.push(clearing);
    else this.clearings.set(low, [clearing]);
  }

  private clear({ stub, result, peers }: Clearing): void {
    const call = result.result?.call;
    if (!call || result.lastTurn !== null) return;
    this.builder.end(result);
    peers.push(this.builder.addResult(stub, call));
    this.builder.note("clearing");
  }

  private compact(summary: number): void {
    const { position = summary, tailId } = this.request ?? {};
    const firstKept = (tailId ? this.positions.get(tailId) : undefined) ?? position;
    for (const block of [...this.lastSummary, ...this.history.slice(this.firstKept, firstKept).flat()])
      this.builder.end(block);
    this.firstKept = Math.max(this.firstKept, firstKept);
    this.lastSummary = this.history.slice(position).flat();
    this.request = undefined;
    this.builder.note("compaction");
  }
}
