import type { BlockKind } from "../model/transcript";
import type { Sized } from "./sized";

/** When something must have left and the file does not say what, this is the likeliest order. */
const LEAVING_ORDER: Record<BlockKind, number> = {
  thinking: 0,
  toolResults: 1,
  toolCalls: 2,
  assistant: 2,
  user: 2,
  injected: 2,
  summary: 3,
  tools: 4,
  system: 4,
};

/** The blocks in the window whose sizes are final. */
export class LiveBlocks {
  tokens = 0;
  private readonly ranks = Array.from({ length: 5 }, () => new Set<Sized>());

  add(item: Sized): void {
    this.rankOf(item.draft.kind).add(item);
    this.tokens += item.block.tokens;
  }

  /** Returns false if the block was not in the window. */
  remove(item: Sized): boolean {
    const removed = this.rankOf(item.draft.kind).delete(item);
    if (removed) this.tokens -= item.block.tokens;
    return removed;
  }

  thinking(): Sized[] {
    return [...this.rankOf("thinking")];
  }

  /** Oldest first within each kind. Removing blocks on the way is safe. */
  *inLeavingOrder(): Generator<Sized> {
    for (const rank of this.ranks) yield* rank;
  }

  private rankOf(kind: BlockKind): Set<Sized> {
    return this.ranks[LEAVING_ORDER[kind]] as Set<Sized>;
  }
}
