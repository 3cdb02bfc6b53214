import type { DraftBlock } from "../../model/draft";
import { fingerprintOf } from "../fingerprint";
import type { PlacedPiece, ThreadBuilder } from "./thread-builder";

/** A log's system prompt and tool definitions. They outlive a compaction, and are logged again though unchanged. */
export class Setup {
  /** Those that have left are here too. */
  readonly blocks: DraftBlock[] = [];
  /** The blocks of each part, by fingerprint. */
  private readonly parts = new Map<string, Map<string, DraftBlock>>();

  constructor(private readonly builder: ThreadBuilder) {}

  /** Makes a named part equal to `pieces`. One that is logged late was first sent at turn `since`. */
  set(part: string, pieces: PlacedPiece[], since?: number): void {
    const before = this.parts.get(part);
    const after = new Map<string, DraftBlock>();
    for (const piece of pieces) {
      const key = fingerprintOf(piece);
      if (piece.deferred) this.builder.deferredTools.add(piece.label ?? "");
      else if (!after.has(key))
        after.set(key, before?.get(key) ?? this.add(piece, before ? undefined : since));
    }
    for (const [key, block] of before ?? []) if (!after.has(key)) this.builder.end(block);
    this.parts.set(part, after);
  }

  /** Ends every part but these. */
  keepOnly(parts: ReadonlySet<string>): void {
    for (const part of this.parts.keys()) {
      if (parts.has(part)) continue;
      this.set(part, []);
      this.parts.delete(part);
    }
  }

  private add(piece: PlacedPiece, since: number | undefined): DraftBlock {
    const block = this.builder.add(piece);
    block.firstTurn = since ?? block.firstTurn;
    this.blocks.push(block);
    return block;
  }
}
