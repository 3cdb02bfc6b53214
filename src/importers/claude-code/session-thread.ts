import type { DraftBlock, DraftTurn, Usage } from "../../model/draft";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import type { Reply } from "../dialects/dialect";
import { Chain, START, wayTo, type Point } from "./chain";
import { PlaceholderUsage } from "./placeholder-usage";
import { SessionSetup } from "./session-setup";

/** One thread of a Claude Code log. */
export class SessionThread {
  readonly builder: ThreadBuilder;
  readonly chain: Chain;
  readonly setup: SessionSetup;
  readonly placeholder = new PlaceholderUsage();
  /** The time of the record being read. */
  now: number | null = null;
  /** A fork has no task of its own yet, so a response is the one with which its parent started it. */
  awaitsTask = false;
  /** A request is sent as soon as its last input is there. */
  private lastInputAt: number | null = null;
  private readonly turnsByMessage = new Map<string, DraftTurn>();
  private readonly inheritedReplies = new Set<string>();
  /** Results whose call has not been read, by its id. Claude Code can write a result first. */
  private readonly earlyResults = new Map<string, Point>();

  constructor(id: string) {
    this.builder = new ThreadBuilder(id);
    this.chain = new Chain(this.builder);
    this.setup = new SessionSetup(this.builder);
  }

  get hasInherited(): boolean {
    return this.inheritedReplies.size > 0;
  }

  /** A response takes one record for each of its blocks. Each repeats the id and the usage so far. */
  addReplyPart(messageId: string, reply: Reply, pieces: PlacedPiece[]): void {
    const latest = this.builder.turns.at(-1);
    reply.usage = this.placeholder.believed(reply.usage);
    let turn = this.turnsByMessage.get(messageId);
    // Some gateways give every response the same id.
    const otherPrompt = !!turn?.usage.input && !!reply.usage.input && turn.usage.input !== reply.usage.input;
    if (!turn || (otherPrompt && this.chain.head.block?.isReply !== true)) {
      turn = this.builder.addTurn(reply);
      this.placeholder.check(this.builder.turns);
      turn.startedAt = this.lastInputAt;
      this.lastInputAt = null;
      this.turnsByMessage.set(messageId, turn);
      this.chain.beginStep();
    } else if (turn === latest) {
      turn.usage = largest(turn.usage, reply.usage);
      turn.outputIsFinal ||= reply.outputIsFinal;
      turn.appliedEdits ??= reply.appliedEdits;
      turn.outputWasCut ||= reply.outputWasCut ?? false;
    } else {
      // A resumed session wrote an earlier response again.
      return;
    }
    turn.endedAt = this.now;
    for (const piece of pieces) this.push(this.builder.add(piece, { isReply: true }));
    if (this.earlyResults.size > 0) this.placeEarlyResults(pieces);
  }

  /** A response that a fork repeats from its parent is its context, and no call of its own. */
  addInheritedReply(messageId: string, pieces: PlacedPiece[]): void {
    this.inheritedReplies.add(messageId);
    this.addContext(pieces);
  }

  /** Begins with what `parent` held at a point. Returns how many blocks it looked at. */
  inherit(parent: SessionThread, end: Point): number {
    const turn = end.block?.firstTurn ?? 1;
    const isHeld = ({ firstTurn, lastTurn }: DraftBlock): boolean =>
      firstTurn <= turn && turn <= (lastTurn ?? turn);
    const copies = new Map<DraftBlock | null, DraftBlock>();
    const copyOf = (block: DraftBlock): DraftBlock => {
      const copy = this.builder.restore(block);
      copy.origin = null;
      copy.needsResult = false;
      copy.result = block.result && { ...block.result, call: copies.get(block.result.call) ?? null, turn: 0 };
      if (!copy.result?.call) copy.result = null;
      copies.set(block, copy);
      return copy;
    };
    this.setup.inherit(parent.setup.blocks.filter(isHeld).map(copyOf));
    for (const { block } of wayTo(end)) if (block && isHeld(block)) this.push(copyOf(block));
    return parent.setup.blocks.length + end.depth;
  }

  hasReply(messageId: string): boolean {
    return this.turnsByMessage.has(messageId) || this.inheritedReplies.has(messageId);
  }

  /** `parent` is where the record says that it follows. */
  addInput(pieces: PlacedPiece[], parent: Point): void {
    this.awaitsTask = false;
    this.lastInputAt = this.now;
    const isPrompt = !pieces.some(({ kind }) => kind === "toolResults");
    if (isPrompt && parent.step !== this.chain.head.step)
      this.chain.goTo(parent, parent === START ? "reset" : "rewind");
    if (isPrompt && pieces.some(({ kind }) => kind === "user" || kind === "summary")) this.chain.beginStep();
    this.addContext(pieces.filter((piece) => !this.repeatsResult(piece)));
  }

  addContext(pieces: PlacedPiece[]): void {
    for (const piece of pieces) {
      const block = piece.kind === "tools" ? this.setup.load(piece) : this.builder.add(piece);
      this.push(block);
      if (block.result && !block.result.call) this.earlyResults.set(block.result.callId, this.chain.head);
    }
  }

  /** Claude Code moves results to files when those of one message are too large together. */
  replaceResult(piece: PlacedPiece): void {
    const result = this.builder.resultOf(piece.callId ?? "");
    if (!result?.result?.call || result.lastTurn !== null || result.shape.length === piece.text.length)
      return;
    if (result.firstTurn > this.builder.turns.length) return this.builder.rewrite(result, piece);
    this.clearResults([result.result.callId]);
    this.push(this.builder.addResult(piece, result.result.call));
  }

  clearResults(callIds: string[]): void {
    for (const callId of callIds) {
      const result = this.builder.resultOf(callId);
      if (result) this.builder.end(result);
    }
    this.builder.note("clearing");
  }

  private placeEarlyResults(reply: PlacedPiece[]): void {
    for (const { callId = "" } of reply) {
      const point = this.earlyResults.get(callId);
      const block = point?.block && this.builder.moveAfterCall(point.block);
      this.earlyResults.delete(callId);
      if (!block) continue;
      point.block = null;
      this.chain.move(point, block);
      this.lastInputAt = this.now;
    }
  }

  private repeatsResult({ kind, callId }: PlacedPiece): boolean {
    return kind === "toolResults" && !!callId && this.builder.resultOf(callId) !== undefined;
  }

  private push(block: DraftBlock): void {
    this.placeholder.addText(block.shape.length);
    this.chain.push(block);
  }
}

function largest(a: Usage, b: Usage): Usage {
  const max = (key: "output" | "thinking"): number | null =>
    (b[key] ?? -1) > (a[key] ?? -1) ? b[key] : a[key];
  const prompt = b.input ? b : a;
  return Object.assign(prompt, { output: max("output"), thinking: max("thinking") });
}
