import type { DraftBlock } from "../../model/draft";
import { Setup } from "../builder/setup";
import type { PlacedPiece, ThreadBuilder } from "../builder/thread-builder";
import type { SetupPart } from "./setup-parts";

/** A thread's system prompt and definitions, which may be logged after they were sent. */
export class SessionSetup {
  private readonly setup: Setup;
  /** Once a request's own shape is logged, snapshots add nothing to it. */
  private hasShape = false;
  /** The first snapshot lacks the tools. They follow after the turn that they were sent with. */
  private firstTurn: number | undefined;
  /** Deferred definitions, by tool: those whose text is known, and those that are loaded and await theirs. */
  private readonly known = new Map<string, PlacedPiece>();
  private readonly awaited = new Map<string, DraftBlock>();
  /** A fork's copy of its parent's, until it logs its own. */
  private inherited: DraftBlock[] = [];

  constructor(private readonly builder: ThreadBuilder) {
    this.setup = new Setup(builder);
  }

  state(part: SetupPart[0], pieces: PlacedPiece[], isShape: boolean): void {
    for (const piece of pieces) if (piece.deferred) this.define(piece);
    if (part === "deferred" || (this.hasShape && !isShape)) return;
    const { length: turns } = this.builder.turns;
    this.hasShape ||= isShape;
    this.firstTurn ??= turns > 1 ? turns + 1 : 1;
    for (const block of this.inherited)
      if ((block.kind === "tools") === (part === "tools")) block.lastTurn ??= this.firstTurn - 1;
    this.setup.set(part, pieces, this.firstTurn);
  }

  /** Adds the definition that a `tool_reference` brings into the prompt. */
  load(reference: PlacedPiece): DraftBlock {
    const tool = reference.label ?? "";
    const block = this.builder.add(this.known.get(tool) ?? reference);
    this.builder.deferredTools.add(tool);
    if (!this.known.has(tool)) this.awaited.set(tool, block);
    return block;
  }

  /** Those that have left are among them. */
  get blocks(): DraftBlock[] {
    return this.inherited.concat(this.setup.blocks);
  }

  inherit(blocks: DraftBlock[]): void {
    this.inherited = blocks;
  }

  private define(piece: PlacedPiece): void {
    const tool = piece.label ?? "";
    const block = this.awaited.get(tool);
    if (block && block.firstTurn > this.builder.turns.length) this.builder.rewrite(block, piece);
    this.awaited.delete(tool);
    this.known.set(tool, piece);
    this.builder.deferredTools.add(tool);
  }
}
