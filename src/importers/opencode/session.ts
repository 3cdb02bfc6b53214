import type { DraftBlock, DraftThread } from "../../model/draft";
import { previewOf } from "../../model/piece";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import type { RecordContext } from "../format";
import { asTime } from "../figures";
import { asObject, asObjects, asText, type JsonObject } from "../json";
import { isSentAgain, stepsOf, systemPieces, type Step } from "./steps";

interface Clearing {
  time: number;
  stub: PlacedPiece;
  result: DraftBlock;
  /** The blocks of the result's message. */
  peers: DraftBlock[];
}

export class SessionReader {
  private readonly builder: ThreadBuilder;
  private hasSystem = false;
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
  private readonly times: number[] = [];

  constructor(id: string) {
    this.builder = new ThreadBuilder(id);
  }

  /** The whole export, or the next part of a long one. */
  readPart(session: JsonObject, context: RecordContext): DraftThread {
    const messages = asObjects(session.messages);
    this.builder.title = previewOf(asText(asObject(session.info).title)) || this.builder.title;
    const system = systemPieces(messages).map(context.place);
    if (!this.hasSystem) for (const piece of system) this.builder.add(piece);
    this.hasSystem ||= system.length > 0;

    const pastTheEnd = this.clearings.get(this.times.length)?.splice(0) ?? [];
    for (const { info } of messages) this.times.push(asTime(asObject(asObject(info).time).created) ?? 0);
    for (const clearing of pastTheEnd) this.planClearing(clearing);
    for (const message of messages) this.read(message, context);
    return this.builder.draft();
  }

  private read(message: JsonObject, context: RecordContext): void {
    const info = asObject(message.info);
    const position = this.history.length;
    for (const clearing of this.clearings.get(position) ?? []) this.clear(clearing);
    if (info.role !== "user" && info.role !== "assistant")
      context.warn("A message is neither the user's nor the model's. It is counted as the user's.");

    const blocks: DraftBlock[] = [];
    this.history.push(blocks);
    this.positions.set(info.id, position);
    for (const step of stepsOf(message)) this.addStep(step, blocks, context);
    if (!isSentAgain(message)) for (const block of blocks) this.builder.end(block);

    const request = asObjects(message.parts).find(({ type }) => type === "compaction");
    if (request) this.request = { position, tailId: request.tail_start_id };
    const isFinished = !info.error && Boolean(info.finish ?? asObject(info.time).completed);
    if (info.role === "assistant" && info.summary === true && isFinished) this.compact(position);
  }

  private addStep({ call, pieces }: Step, blocks: DraftBlock[], context: RecordContext): void {
    if (call) this.builder.addTurn(call);
    for (const piece of pieces) {
      const [placed, result] = [context.place(piece), blocks.at(-1)];
      if (piece.clearedAt && result)
        this.planClearing({ time: piece.clearedAt, stub: placed, result, peers: blocks });
      else blocks.push(this.builder.add(placed, { isReply: call !== null && piece.kind !== "toolResults" }));
    }
  }

  private planClearing(clearing: Clearing): void {
    let [low, high] = [this.history.length, this.times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.times[middle] ?? 0) < clearing.time) low = middle + 1;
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
