import type { DraftBlock, DraftTurn, Usage } from "../../model/draft";
import { Setup } from "../builder/setup";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import { Scripts } from "./scripts";

/**
 * Groups a Codex log's items into turns. Items have no response id, and a response's count comes before
 * them, between its calls and their outputs, or after those, depending on the version.
 */
export class RolloutThread {
  readonly builder = new ThreadBuilder("main");
  model: string | null = null;
  /** The latest item is the model's, and its response has no count yet. */
  isAnswering = false;
  /** The time of the record being read. */
  now: number | null = null;
  /** A request is sent as soon as its last input is there. */
  private lastInputAt: number | null = null;
  private window: number | null = null;
  private readonly setup = new Setup(this.builder);
  private readonly scripts = new Scripts();
  private instructions = "";
  private history: DraftBlock[] = [];
  /** The turn that further items or a count can still belong to. */
  private open: { turn: DraftTurn; hasOutputs: boolean } | null = null;
  /** Whether counts precede their items. Found anew after each prompt, since another version may resume a log. */
  private countsLead: boolean | null = null;
  private hasCounts = false;

  addSetup(pieces: PlacedPiece[]): void {
    const system = pieces.filter(({ kind }) => kind === "system");
    this.instructions = system[0]?.text ?? "";
    this.offer(pieces);
    this.setup.set("system", system);
  }

  stateWindow(window: number | null): void {
    this.window = window || this.window;
    const turn = this.builder.turns.at(-1);
    if (turn?.usage.input) turn.window ??= this.window;
  }

  /** A parent is copied in mid-turn, and Codex itself answers the calls that are open then. */
  endCopy(): void {
    const answered = new Set(this.history.map(({ result }) => result?.call));
    for (const block of this.history) if (!answered.has(block)) block.needsResult = false;
  }

  addReply(pieces: PlacedPiece[]): void {
    if (!this.continuesResponse(pieces)) this.startTurn();
    this.countsLead ??= false;
    // Where the count comes first, the items are written only after their tools have run.
    if (this.open && !this.countsLead) this.open.turn.endedAt = this.now;
    this.isAnswering = this.open?.turn.usage.input === null;
    for (const piece of pieces) this.append(piece, true);
  }

  addInput(pieces: PlacedPiece[]): void {
    if (pieces.length === 0) return;
    this.lastInputAt = this.now;
    this.isAnswering = false;
    // What a search loads follows its result, and leaves with it.
    const isSearch = pieces.some(({ kind }) => kind === "toolResults");
    if (!isSearch) this.offer(pieces);
    for (const piece of pieces) {
      // Newer versions send the base instructions as an item, and log them twice.
      if (piece.kind === "injected" && piece.text === this.instructions) continue;
      if (piece.kind === "tools" && !isSearch) continue;
      this.append(piece, false);
      if (piece.kind === "user") this.closeTurn();
      else if (this.open && piece.kind === "toolResults") this.open.hasOutputs = true;
    }
  }

  addCount(usage: Usage): void {
    this.countsLead ??= this.open === null;
    this.hasCounts = true;
    this.isAnswering = false;
    const turn = this.open?.turn.usage.input === null ? this.open.turn : this.startTurn();
    turn.usage = usage;
    turn.window = this.window;
    if (!this.countsLead) this.open = null;
  }

  /** Old logs give only the summary. Codex then keeps the user's messages and its own instructions. */
  compact(pieces: PlacedPiece[], replacesAll: boolean): void {
    this.drop(({ kind }) => replacesAll || (kind !== "user" && kind !== "injected"), "compaction");
    this.addInput(pieces);
  }

  /** Takes back the last prompts, and all that followed them. */
  rollBack(prompts: number): void {
    const starts = this.history.flatMap(({ kind }, position) => (kind === "user" ? position : []));
    const from = starts[Math.max(0, starts.length - prompts)];
    if (from !== undefined) this.drop((_block, position) => position >= from, "rewind");
  }

  private append(piece: PlacedPiece, isReply: boolean): void {
    const block = this.builder.add(piece, { isReply });
    this.history.push(block);
    if (piece.kind === "toolCalls") this.scripts.noteCall(piece);
    else if (piece.kind === "tools") this.builder.deferredTools.add(block.label);
    else if (block.result) block.label = this.scripts.toolOf(piece) ?? block.label;
  }

  /** A definition stays until another of its name takes its place. */
  private offer(pieces: PlacedPiece[]): void {
    const byName = new Map<string, PlacedPiece[]>();
    for (const piece of pieces.filter(({ kind }) => kind === "tools")) {
      const name = `tool ${piece.label ?? ""}`;
      if (!byName.get(name)?.push(piece)) byName.set(name, [piece]);
    }
    for (const [name, definitions] of byName) this.setup.set(name, definitions);
  }

  private drop(leaves: (block: DraftBlock, position: number) => boolean, why: "compaction" | "rewind"): void {
    for (const block of this.history.filter(leaves)) this.builder.end(block);
    this.history = this.history.filter(({ lastTurn }) => lastTurn === null);
    if (this.builder.turns.length > 0) this.builder.note(why);
    this.closeTurn();
  }

  private continuesResponse(pieces: PlacedPiece[]): boolean {
    if (!this.open || this.countsLead === null) return false;
    if (this.countsLead || !this.open.hasOutputs) return true;
    // Parallel calls can alternate with their outputs. Without counts, nothing tells them from a new response.
    return this.hasCounts && pieces.every(({ kind }) => kind === "toolCalls");
  }

  private startTurn(): DraftTurn {
    const { model, window, lastInputAt, now } = this;
    const turn = this.builder.addTurn({ model, window, startedAt: lastInputAt, endedAt: now });
    this.lastInputAt = null;
    this.open = { turn, hasOutputs: false };
    return turn;
  }

  private closeTurn(): void {
    this.countsLead = null;
    // A user message, such as an image that a tool loaded, can come before the count of the last response.
    if (this.open?.turn.usage.input !== null) this.open = null;
  }
}
