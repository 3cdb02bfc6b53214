import type { DraftBlock, DraftThread } from "../../model/draft";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import { fingerprintOf } from "../fingerprint";
import { asTime } from "../figures";
import { type JsonObject } from "../json";
import { INSTRUCTIONS, reportOf } from "./message";

/** One history of requests and responses. Each response is a turn. */
export class RunThread {
  private readonly builder: ThreadBuilder;
  private readonly messages: Array<{ key: string; blocks: DraftBlock[] }> = [];
  /** The blocks that a compaction would replace. */
  private readonly history: DraftBlock[] = [];
  private instructions: { fingerprint: string; block: DraftBlock } | undefined;
  private awaited: { startedAt: number | null } | undefined;

  constructor(id: string) {
    this.builder = new ThreadBuilder(id);
  }

  /** A history that is saved again repeats its messages: `key` tells whether the one at `position` is known. */
  add(message: JsonObject, pieces: PlacedPiece[], position: number, key: string): void {
    if (this.messages[position]?.key === key) return;
    if (position < this.messages.length) this.builder.note("rewind");
    for (const block of this.messages.splice(position).flatMap(({ blocks }) => blocks))
      this.builder.end(block);
    const blocks =
      message.kind === "response" ? this.addResponse(message, pieces) : this.addRequest(message, pieces);
    this.messages.push({ key, blocks });
  }

  draft(): DraftThread {
    const model = this.builder.turns.at(-1)?.model;
    return this.builder.draft(this.awaited && { ...this.awaited, model });
  }

  private addRequest(request: JsonObject, pieces: PlacedPiece[]): DraftBlock[] {
    const instructions = pieces.find(({ kind, label }) => kind === "system" && label === INSTRUCTIONS);
    const fingerprint = instructions && fingerprintOf(instructions);
    if (instructions && fingerprint && fingerprint !== this.instructions?.fingerprint) {
      if (this.instructions) this.builder.end(this.instructions.block);
      this.instructions = { fingerprint, block: this.builder.add(instructions) };
    }
    // A run with an output tool closes with that tool's result, which is never sent.
    const isClosing = pieces.some(({ text }) => text === "Final result processed.");
    this.awaited = isClosing ? undefined : { startedAt: asTime(request.timestamp) };
    return pieces.filter((piece) => piece !== instructions).map((piece) => this.addPiece(piece, false));
  }

  private addResponse(response: JsonObject, pieces: PlacedPiece[]): DraftBlock[] {
    // A reply that opens with a summary was written from that summary.
    const summaryEnd = pieces.findLastIndex(({ kind }) => kind === "summary") + 1;
    const prompt = pieces.slice(0, summaryEnd).map((piece) => this.addPiece(piece, false));
    this.builder.addTurn({ ...this.awaited, ...reportOf(response, pieces) });
    this.awaited = undefined;
    return [...prompt, ...pieces.slice(summaryEnd).map((piece) => this.addPiece(piece, true))];
  }

  private addPiece(piece: PlacedPiece, isReply: boolean): DraftBlock {
    if (piece.kind === "summary") {
      for (const block of this.history.splice(0)) this.builder.end(block);
      this.builder.note("compaction");
    }
    const block = this.builder.add(piece, { isReply });
    if (piece.kind !== "system") this.history.push(block);
    return block;
  }
}
