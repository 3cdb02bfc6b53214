import type { DraftThread } from "../../model/draft";
import { ThreadBuilder, type TurnReport } from "../builder/thread-builder";
import type { Exchange } from "./exchange";
import { SPOKEN, TrackedList, type Entry, type SentPiece } from "./tracked-list";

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
  /** Kept until the history changes, since many short requests may be compared with a long one. */
  private spoken: { own: Entry[]; known: Set<string> } | undefined;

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
    return this.history.entries.findLast(({ block }) => SPOKEN.includes(block.kind))?.fingerprint;
  }

  /**
   * How well a request goes on from here: 0 if it does not, else the number of messages in common.
   * `branch` is the latest of the model's messages in the request, if this file has shown it before.
   */
  kinship(exchange: Exchange<SentPiece>, branch: string | undefined): number {
    const { own, known } = (this.spoken ??= this.findSpoken());
    const spoken = fromLastSummary(exchange.history).filter(({ kind }) => SPOKEN.includes(kind));
    // Attempts at one task share their start. Each goes on from its own replies.
    if (branch !== undefined && !known.has(branch)) return 0;
    if (this.builder.turns.length > 0 && openingOf(spoken) === this.opening) return 0;
    const shared = spoken.filter(({ fingerprint }) => known.has(fingerprint));
    const sameStart = spoken[0] !== undefined && spoken[0].fingerprint === own[0]?.fingerprint;
    // A handoff or a sliding window changes the start, but sends most of the history back.
    const sameHistory =
      shared.some(({ kind }) => kind !== "user") && 2 * shared.length >= Math.min(own.length, spoken.length);
    return sameHistory || (sameStart && systemPromptOf(exchange) === this.systemPrompt) ? shared.length : 0;
  }

  /** `inherited` is how much of the history the provider keeps for a request that holds only what is new. */
  add(exchange: Exchange<SentPiece>, inherited: number | null): void {
    const { model, reply, startedAt, endedAt } = exchange;
    this.spoken = undefined;
    if (this.builder.turns.length === 0) this.opening = openingOf(exchange.history);
    const replyPieces = typeof reply === "object" ? reply.pieces : [];
    if (inherited === null) this.loadedTools.clear();
    for (const tool of exchange.history.flatMap(({ loadsTools }) => loadsTools ?? []))
      this.loadedTools.add(tool);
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

  private findSpoken(): { own: Entry[]; known: Set<string> } {
    const own = this.history.entries.filter(({ block }) => SPOKEN.includes(block.kind));
    return { own, known: new Set(own.map(({ fingerprint }) => fingerprint)) };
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
  const spoken = history.filter(({ kind }) => SPOKEN.includes(kind));
  return `${spoken.length} ${spoken.at(-1)?.fingerprint ?? ""}`;
}

const isSummary = ({ kind }: SentPiece): boolean => kind === "summary";

/** Clients go on sending what was compacted, and the provider ignores it. */
export function fromLastSummary(pieces: SentPiece[]): SentPiece[] {
  const start = pieces.findLastIndex(isSummary);
  return pieces.filter(({ kind }, position) => position >= start || kind === "system");
}

function systemPromptOf({ setup, history }: Exchange<SentPiece>): string {
  return [...setup, ...history]
    .flatMap(({ kind, fingerprint }) => (kind === "system" ? fingerprint : []))
    .join();
}
