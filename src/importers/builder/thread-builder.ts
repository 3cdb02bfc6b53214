import { NO_USAGE, type DraftBlock, type DraftThread, type DraftTurn } from "../../model/draft";
import { payloadOf, previewOf, type Media, type Piece } from "../../model/piece";
import { factsOf } from "./text-facts";
import { shapeOf } from "./shape";
import type { AppliedEdits, ContextEvent, Source } from "../../model/transcript";

export interface PlacedPiece extends Piece {
  source: Source;
}

export type TurnReport = Partial<Omit<DraftTurn, "events">>;

const NO_MEDIA: readonly Media[] = [];
const UNKNOWN_TOOL = "(unknown tool)";
const MAX_BLOCKS_EARLY = 500;

const withoutData = (media: Media): Media => (media.type === "image" ? media : { type: media.type });

/** Importers tell this what happens, in order. What they add enters the next turn's prompt. */
export class ThreadBuilder {
  parentId: string | null = null;
  title: string | null = null;
  assumedModel: string | null = null;
  readonly turns: DraftTurn[] = [];
  /** Tools that are offered, and stay out of the prompt until something loads them. */
  readonly deferredTools = new Set<string>();
  /** Tools whose results the provider was told not to clear. */
  unclearedTools: readonly string[] = [];
  private readonly blocks: DraftBlock[] = [];
  private events: ContextEvent[] = [];
  /** The calls of the latest reply to use each id or tool name, in order. */
  private readonly callsById = new Map<string, DraftBlock[]>();
  private readonly callsByTool = new Map<string, DraftBlock[]>();
  /** How many at the start of such a list have their result. */
  private readonly answeredPeers = new WeakMap<DraftBlock[], number>();
  private readonly results = new Map<DraftBlock, DraftBlock>();

  /** How many results the provider has cleared, and the block from which to look for more. */
  private readonly cleared = { results: 0, position: 0 };

  constructor(
    readonly id: string,
    private readonly verbatim = false,
  ) {}

  add(piece: PlacedPiece, { isReply = false } = {}): DraftBlock {
    const block = this.append(piece, isReply);
    if (piece.callId !== undefined) {
      if (piece.kind === "toolCalls") this.registerCall(block, piece.callId);
      else this.linkResult(block, piece, this.findCall(piece));
    }
    return block;
  }

  /** Adds a result whose call the importer has found itself. A second result for a call continues the first. */
  addResult(piece: PlacedPiece, call: DraftBlock): DraftBlock {
    const block = this.append(piece, false);
    const first = this.results.get(call);
    if (first) Object.assign(block, { label: first.label, origin: first });
    else this.linkResult(block, piece, call);
    return block;
  }

  /** The result already given to the latest call with this id. */
  resultOf(callId: string): DraftBlock | undefined {
    const call = this.callsById.get(callId)?.at(-1);
    return call && this.results.get(call);
  }

  /** The next prompt does not hold this block. */
  end(block: DraftBlock): void {
    block.lastTurn ??= this.turns.length;
  }

  /** Brings back a block that had left. */
  restore(block: DraftBlock): DraftBlock {
    const copy = {
      ...block,
      firstTurn: this.turns.length + 1,
      lastTurn: null,
      isReply: false,
      result: null,
      origin: block.origin ?? block,
    };
    this.blocks.push(copy);
    return copy;
  }

  /** Gives a block that no prompt has held yet the content that will be sent in its place. */
  rewrite(block: DraftBlock, piece: PlacedPiece): void {
    const { preview, shape, facts, media, visibility, source } = this.append(piece, false);
    this.blocks.pop();
    Object.assign(block, { preview, shape, facts, media, visibility, source });
  }

  /** Moves a result that was logged shortly before its call to its place. Returns the block that replaces it. */
  moveAfterCall(early: DraftBlock): DraftBlock | undefined {
    const call = this.callsById.get(early.result?.callId ?? "")?.at(-1);
    const position = this.blocks.indexOf(early, -MAX_BLOCKS_EARLY);
    if (!call || !early.result || position < 0) return undefined;
    const result = { ...early.result, call, turn: call.firstTurn - 1 };
    const block = { ...early, label: call.label, firstTurn: call.firstTurn, result };
    this.blocks.splice(position, 1);
    this.blocks.push(block);
    this.results.set(call, block);
    return block;
  }

  /** Says why the next prompt differs from the last. */
  note(event: ContextEvent): void {
    if (!this.events.includes(event)) this.events.push(event);
  }

  addTurn(report: TurnReport): DraftTurn {
    if (report.appliedEdits) this.applyEdits(report.appliedEdits);
    const turn = this.nextTurn(report);
    this.turns.push(turn);
    this.events = [];
    return turn;
  }

  /** The thread so far. `unanswered` adds a last turn for a request that has no response yet. */
  draft(unanswered?: TurnReport): DraftThread {
    const { id, parentId, title, verbatim, assumedModel, blocks, deferredTools } = this;
    const turns = unanswered ? [...this.turns, this.nextTurn(unanswered)] : this.turns;
    return { id, parentId, title, verbatim, assumedModel, turns, blocks, deferredTools };
  }

  private nextTurn(report: TurnReport): DraftTurn {
    const { model = null, usage = NO_USAGE, outputIsFinal = true, window = null } = report;
    const { startedAt = null, endedAt = null, outputWasCut = false, appliedEdits } = report;
    return {
      model,
      usage,
      outputIsFinal,
      window,
      startedAt,
      endedAt,
      outputWasCut,
      appliedEdits,
      events: this.events,
    };
  }

  /** The client goes on sending everything. The provider clears the oldest results, and says how many. */
  private applyEdits({ clearedTokens, toolUses }: AppliedEdits): void {
    if (clearedTokens > (this.turns.at(-1)?.appliedEdits?.clearedTokens ?? 0)) this.note("clearing");
    const { cleared } = this;
    while (cleared.results < toolUses && cleared.position < this.blocks.length) {
      const block = this.blocks[cleared.position++];
      if (!block?.result || block.lastTurn !== null || this.unclearedTools.includes(block.label)) continue;
      this.end(block);
      cleared.results++;
    }
  }

  private append(piece: PlacedPiece, isReply: boolean): DraftBlock {
    const block: DraftBlock = {
      kind: piece.kind,
      label: piece.label ?? "",
      preview: previewOf(payloadOf(piece)),
      shape: shapeOf(piece.text),
      facts: factsOf(piece),
      media: piece.media?.length ? piece.media.map(withoutData) : NO_MEDIA,
      visibility: piece.visibility ?? "whole",
      source: piece.source,
      origin: null,
      isBareCall: piece.kind === "toolCalls" && piece.callId === "",
      firstTurn: this.turns.length + 1,
      lastTurn: null,
      isReply,
      result: null,
      needsResult: piece.kind === "toolCalls" && !!piece.callId,
    };
    if (piece.kind === "user") this.title ??= block.preview;
    this.blocks.push(block);
    return block;
  }

  private registerCall(call: DraftBlock, callId: string): void {
    const register = (calls: Map<string, DraftBlock[]>, key: string): void => {
      const peers = calls.get(key);
      if (peers?.[0]?.firstTurn === call.firstTurn) peers.push(call);
      else calls.set(key, [call]);
    };
    register(this.callsById, callId);
    register(this.callsByTool, call.label);
  }

  /** Ids are reused, and some formats have none: take the nearest unanswered call by id, else by name. */
  private findCall({ callId, label }: Piece): DraftBlock | undefined {
    const byId = callId ? this.callsById.get(callId) : undefined;
    const peers = byId ?? (label ? this.callsByTool.get(label) : this.callsById.get(callId ?? ""));
    if (!peers || peers.length === 1) return peers?.[0];
    let position = this.answeredPeers.get(peers) ?? 0;
    while (position < peers.length - 1 && this.results.has(peers[position] as DraftBlock)) position++;
    this.answeredPeers.set(peers, position);
    return peers[position];
  }

  private linkResult(block: DraftBlock, piece: Piece, call: DraftBlock | undefined): void {
    block.label = call?.label || block.label || UNKNOWN_TOOL;
    block.result = {
      callId: piece.callId ?? "",
      call: call ?? null,
      turn: call ? call.firstTurn - 1 : this.turns.length,
      isError: piece.isError ?? false,
    };
    if (call) this.results.set(call, block);
  }
}
