import type { DraftBlock } from "../../model/draft";
import type { PlacedPiece, ThreadBuilder } from "../builder/thread-builder";
import type { BlockKind } from "../../model/transcript";
import { matchLists } from "./match-lists";

/** Whether it makes the conversation. Reminders and system prompts come and go, and are shared between threads. */
export function isSpoken({ kind }: { kind: BlockKind }): boolean {
  return (
    kind === "toolResults" ||
    kind === "toolCalls" ||
    kind === "assistant" ||
    kind === "user" ||
    kind === "summary"
  );
}

export interface SentPiece extends PlacedPiece {
  fingerprint: string;
}

interface Entry {
  fingerprint: string;
  block: DraftBlock;
}

/** A list that every request sends again. Comparing one request with the next tells what entered and left. */
export class TrackedList {
  readonly entries: Entry[] = [];
  spokenLength = 0;
  /** How many entries have each spoken fingerprint. */
  private readonly spoken = new Map<string, number>();

  constructor(private readonly builder: ThreadBuilder) {}

  hasSpoken(fingerprint: string): boolean {
    return !!this.spoken.get(fingerprint);
  }

  /** How many pieces the list begins with. A request mostly only adds, so the work can start there. */
  commonStart(pieces: SentPiece[]): number {
    const position = pieces.findIndex(({ fingerprint }, at) => fingerprint !== this.entries[at]?.fingerprint);
    return position < 0 ? pieces.length : position;
  }

  /** Makes the list equal to `pieces`. Returns whether a message that had been sent left. */
  replace(pieces: SentPiece[]): boolean {
    const start = startOfRound(pieces, this.commonStart(pieces));
    const [old, rest] = [this.takeFrom(start), pieces.slice(start)];
    const calls = new CallsInRequest();
    const matches = matchLists(
      old.map(({ fingerprint }) => fingerprint),
      rest.map(({ fingerprint }) => fingerprint),
    );
    const staying = new Set(matches);
    let shrank = false;
    for (const { block } of old.filter((_entry, position) => !staying.has(position))) {
      this.builder.end(block);
      shrank ||= isSpoken(block) && block.firstTurn <= this.builder.turns.length;
    }
    rest.forEach((piece, position) => {
      const [call, match] = [calls.answeredBy(piece), matches[position]];
      const kept = match === undefined ? undefined : old[match]?.block;
      const block = kept ?? (call ? this.builder.addResult(piece, call) : this.builder.add(piece));
      calls.register(piece, block);
      this.push(piece, block);
    });
    return shrank;
  }

  append(pieces: SentPiece[], options?: { isReply: boolean }): void {
    for (const piece of pieces) this.push(piece, this.builder.add(piece, options));
  }

  /** Keeps the first `length` entries. */
  truncate(length: number): void {
    for (const { block } of this.takeFrom(length)) this.builder.end(block);
  }

  private push({ fingerprint }: SentPiece, block: DraftBlock): void {
    const entry = { fingerprint, block };
    this.entries.push(entry);
    this.count(entry, 1);
  }

  private takeFrom(start: number): Entry[] {
    const taken = this.entries.splice(start);
    for (const entry of taken) this.count(entry, -1);
    return taken;
  }

  private count({ fingerprint, block }: Entry, change: number): void {
    if (!isSpoken(block)) return;
    this.spoken.set(fingerprint, (this.spoken.get(fingerprint) ?? 0) + change);
    this.spokenLength += change;
  }
}

/** Where the last round of calls before `end` begins, since what follows may answer it. `end` if there is none. */
function startOfRound(pieces: SentPiece[], end: number): number {
  let start = end;
  for (let at = end - 1; at >= 0; at--) {
    const { kind, callId } = pieces[at] as SentPiece;
    if (callId === undefined) continue;
    if (kind === "toolCalls") start = at;
    else if (start < end) break;
  }
  return start;
}

/** Pairs results with calls by the ids of this request, which may not be the ids that the model gave. */
class CallsInRequest {
  private readonly unanswered = new Map<string, { calls: DraftBlock[]; answered: number }>();
  private inCalls = false;

  register(piece: SentPiece, block: DraftBlock): void {
    if (piece.callId === undefined) return;
    const isCall = piece.kind === "toolCalls";
    // A call that got no result before the next round of calls never will.
    if (isCall && !this.inCalls) this.unanswered.clear();
    this.inCalls = isCall;
    if (!isCall) return;
    const peers = this.unanswered.get(keyOf(piece));
    if (peers) peers.calls.push(block);
    else this.unanswered.set(keyOf(piece), { calls: [block], answered: 0 });
  }

  answeredBy(piece: SentPiece): DraftBlock | undefined {
    if (piece.kind !== "toolResults" || piece.callId === undefined) return undefined;
    const peers = this.unanswered.get(keyOf(piece));
    return peers?.calls[peers.answered++];
  }
}

function keyOf({ callId, label }: SentPiece): string {
  return callId ? `id:${callId}` : `tool:${label ?? ""}`;
}
