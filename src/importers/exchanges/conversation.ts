import type { DraftThread } from "../../model/draft";
import { ThreadBuilder, type TurnReport } from "../builder/thread-builder";
import type { Exchange } from "./exchange";
import { isSpoken, TrackedList, type SentPiece } from "./tracked-list";

/** The exchanges of one thread. */
export class Conversation {
  private readonly builder: ThreadBuilder;
  private readonly setup: TrackedList;
  private readonly history: TrackedList;
  /** The system prompt and the definitions, deferred ones included. */
  private offered: SentPiece[] = [];
  private readonly loadedTools = new Set<string>();
  private systemPrompt = "";
  private opening = "";
  private awaited: TurnReport | undefined;

  constructor(id: string) {
    this.builder = new ThreadBuilder(id, true);
    this.setup = new TrackedList(this.builder);
    this.history = new TrackedList(this.builder);
  }

  get length(): number {
    return this.history.entries.length;
  }

  /** The message that the next request would answer or follow. */
  get tip(): string | undefined {
    return this.history.entries.findLast(({ block }) => isSpoken(block))?.fingerprint;
  }

  /**
   * How well a request goes on from here: 0 if it does not, else the number of messages in common.
   * `branch` is the latest of the model's messages in the request, if this file has shown it before.
   */
  kinship(exchange: Exchange<SentPiece>, branch: string | undefined): number {
    const { history } = this;
    const pieces = fromLastSummary(exchange.history);
    // Attempts at one task share their start. Each goes on from its own replies.
    if (branch !== undefined && !history.hasSpoken(branch)) return 0;
    if (this.builder.turns.length > 0 && openingOf(pieces) === this.opening) return 0;
    const common = history.commonStart(pieces);
    let [spoken, shared, sharesReply] = [0, 0, false];
    for (const [position, piece] of pieces.entries()) {
      if (!isSpoken(piece)) continue;
      spoken++;
      if (position >= common && !history.hasSpoken(piece.fingerprint)) continue;
      shared++;
      sharesReply ||= piece.kind !== "user";
    }
    // A handoff or a sliding window changes the start, but sends most of the history back.
    if (sharesReply && 2 * shared >= Math.min(history.spokenLength, spoken)) return shared;
    const first = history.entries.find(({ block }) => isSpoken(block));
    const sameStart = pieces.find(isSpoken)?.fingerprint === first?.fingerprint;
    return sameStart && systemPromptOf(exchange) === this.systemPrompt ? shared : 0;
  }

  /** `inherited` is how much of the history the provider keeps for a request that holds only what is new. */
  add(exchange: Exchange<SentPiece>, inherited: number | null): void {
    const { model, reply, startedAt, endedAt } = exchange;
    if (this.builder.turns.length === 0) this.opening = openingOf(exchange.history);
    const replyPieces = typeof reply === "object" ? reply.pieces : [];
    if (inherited === null) this.loadedTools.clear();
    for (const { loadsTools } of exchange.history)
      if (loadsTools) for (const tool of loadsTools) this.loadedTools.add(tool);
    if (!exchange.keepsSetup) this.offered = exchange.setup;
    for (const { deferred, label = "" } of exchange.setup)
      if (deferred) this.builder.deferredTools.add(label);
    this.setup.replace(
      this.offered.filter(({ deferred, label }) => !deferred || this.loadedTools.has(label ?? "")),
    );
    this.systemPrompt = systemPromptOf(exchange);

    if (inherited === null) {
      if (this.history.replace(fromLastSummary(exchange.history))) this.builder.note("trimming");
    } else if (!this.isRepeat(exchange.history, inherited)) {
      if (inherited < this.length) this.builder.note("rewind");
      this.history.truncate(inherited);
      this.append(exchange.history, false);
    }

    this.awaited = reply === "awaited" ? { model } : undefined;
    if (typeof reply !== "object") return;
    // A provider that compacts first answers from the summary, so that is what this turn's prompt holds.
    const promptEnd = reply.wasCompacted ? replyPieces.findLastIndex(isSummary) + 1 : 0;
    this.append(replyPieces.slice(0, promptEnd), false);
    this.builder.unclearedTools = exchange.unclearedTools ?? [];
    this.builder.addTurn({ ...reply, model, startedAt, endedAt });
    this.append(replyPieces.slice(promptEnd), true);
  }

  draft(): DraftThread {
    return this.builder.draft(this.awaited);
  }

  /** Whether the history already ends in this request, as it does for a retry. */
  private isRepeat(pieces: SentPiece[], inherited: number): boolean {
    const unanswered = this.history.entries.slice(inherited);
    return (
      unanswered.length === pieces.length &&
      unanswered.every(
        ({ fingerprint, block }, position) =>
          fingerprint === pieces[position]?.fingerprint && block.firstTurn > this.builder.turns.length,
      )
    );
  }

  private append(pieces: SentPiece[], isReply: boolean): void {
    if (pieces.some(isSummary)) {
      this.history.truncate(0);
      this.builder.note("compaction");
    }
    const kept = fromLastSummary(pieces);
    this.history.append(kept, { isReply: isReply && kept.length === pieces.length });
  }
}

/** Tells a request from a later one of its conversation. */
function openingOf(history: SentPiece[]): string {
  const spoken = history.filter(isSpoken);
  return `${spoken.length} ${spoken.at(-1)?.fingerprint ?? ""}`;
}

const isSummary = ({ kind }: SentPiece): boolean => kind === "summary";

/** Clients go on sending what was compacted, and the provider ignores it. */
export function fromLastSummary(pieces: SentPiece[]): SentPiece[] {
  const start = pieces.findLastIndex(isSummary);
  return start < 0 ? pieces : pieces.filter(({ kind }, position) => position >= start || kind === "system");
}

function systemPromptOf({ setup, history }: Exchange<SentPiece>): string {
  const system = [setup, history].flatMap((pieces) => pieces.filter(({ kind }) => kind === "system"));
  return system.map(({ fingerprint }) => fingerprint).join();
}
