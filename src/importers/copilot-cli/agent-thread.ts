import { NO_USAGE, type BilledUsage, type DraftBlock, type DraftTurn } from "../../model/draft";
import type { ContextEvent } from "../../model/transcript";
import { billSideCall } from "../builder/side-call";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import { isOutputLimit } from "../dialects/framework-usage";
import { asCount } from "../figures";
import { fingerprintOf } from "../fingerprint";
import { asIndex, asString, type JsonObject } from "../json";
import { readUsage } from "./events";

/** The window of Copilot's main agent, or of one subagent. */
export class AgentThread {
  readonly builder: ThreadBuilder;
  model: string | null = null;
  /** The blocks of each message, without the system prompt. Those before `firstKept` have left. */
  private readonly messages: DraftBlock[][] = [];
  private firstKept = 0;
  /** A compaction runs in the background, and keeps what comes after its start. */
  private compactingUpTo: number | undefined;
  private readonly prompts = new Map<string, { fingerprint: string; block: DraftBlock }>();
  private readonly skills = new Map<string, DraftBlock>();
  /** The call whose usage and messages are still coming, in either order. */
  private call: { turn: DraftTurn; id: unknown; reply: DraftBlock[] } | undefined;
  private startedAt: number | null = null;
  private thought: PlacedPiece[] = [];

  constructor(id: string) {
    this.builder = new ThreadBuilder(id);
  }

  /** "auto" names no model. */
  useModel(name: unknown): void {
    if (typeof name === "string") this.model = name === "auto" ? null : name;
  }

  /** Early versions name the model only after the call. */
  learnModel(name: unknown): void {
    const turn = this.builder.turns.at(-1);
    if (turn && turn.model === null && typeof name === "string") turn.model = this.model = name;
  }

  /** The system prompt is logged again for each user prompt. */
  setPrompt(slot: string, piece: PlacedPiece): void {
    const [last, fingerprint] = [this.prompts.get(slot), fingerprintOf(piece)];
    if (last?.fingerprint === fingerprint) return;
    if (last) this.builder.end(last.block);
    this.prompts.set(slot, { fingerprint, block: this.builder.add(piece) });
  }

  addInput(pieces: PlacedPiece[]): void {
    this.call = undefined;
    const blocks = pieces.map((piece) => this.builder.add(piece));
    this.messages.push(blocks);
    for (const block of blocks.filter(({ label }) => label.startsWith("skill: "))) {
      // A skill is logged when it is invoked, and by some versions again as it is sent.
      const invoked = this.skills.get(block.label);
      if (invoked?.firstTurn === block.firstTurn) this.builder.end(invoked);
      this.skills.set(block.label, block);
    }
  }

  repeatSkill(label: string): void {
    const skill = this.skills.get(label);
    if (skill) this.messages.push([this.builder.restore(skill)]);
  }

  startCall(time: number | null): void {
    this.call = undefined;
    this.startedAt = time;
    this.thought = [];
  }

  /** Most versions repeat it in the message. */
  noteThought(pieces: PlacedPiece[]): void {
    this.thought = pieces;
  }

  addUsage(data: JsonObject, time: number | null): void {
    const usage = readUsage(data);
    const known = this.call?.turn.usage;
    if (known?.input && known.input === usage.input && known.output === usage.output) return;
    if (known?.input) this.call = undefined;
    this.useModel(data.model);
    const { turn } = this.currentCall();
    const duration = typeof data.duration === "number" && data.duration >= 0 ? data.duration : null;
    turn.usage = usage;
    turn.model = this.model;
    turn.window = asCount(data.maxPromptTokens) || null;
    turn.outputWasCut = isOutputLimit(data.finishReason);
    turn.endedAt = time;
    if (time !== null && duration !== null) turn.startedAt = Math.round(Math.max(0, time - duration));
  }

  addReply(data: JsonObject, pieces: PlacedPiece[], time: number | null): void {
    const id = data.apiCallId ?? data.requestId;
    const isChunk = asIndex(data.chunkIndex) || (id !== undefined && id === this.call?.id);
    if (this.call?.reply.length && !isChunk && id !== undefined) this.call = undefined;
    this.useModel(data.model);
    const call = this.currentCall();
    const { turn, reply } = call;
    call.id = id;
    turn.model = this.model;
    turn.endedAt = turn.usage.input === null ? time : turn.endedAt;
    const output = asCount(data.outputTokens);
    if (output && turn.usage.input === null)
      turn.usage = { ...NO_USAGE, output: Math.max(output, turn.usage.output ?? 0) };
    const thought = pieces[0]?.kind === "thinking" ? [] : this.thought;
    this.thought = [];
    for (const piece of [...thought, ...pieces]) reply.push(this.builder.add(piece, { isReply: true }));
  }

  billSideCall(data: JsonObject): void {
    const usage: BilledUsage = { ...readUsage(data), isSum: (asIndex(data.requestCount) ?? 1) > 1 };
    billSideCall(this.builder.turns.at(-1), usage, asString(data.model));
  }

  /** Copilot answers the calls that the user stopped, and does not log that. */
  abort(): void {
    const reply = this.messages.findLast((blocks) => blocks[0]?.kind !== "toolResults");
    for (const block of reply ?? []) block.needsResult = false;
    this.messages.push([]);
  }

  startCompaction(): void {
    this.compactingUpTo = this.messages.length;
  }

  compact(summary: PlacedPiece[]): void {
    this.dropUpTo(this.compactingUpTo ?? this.messages.length, "compaction");
    this.compactingUpTo = undefined;
    this.addInput(summary);
  }

  clear(): void {
    this.dropUpTo(this.messages.length, "reset");
  }

  /** The log says how many messages left, not which. */
  truncate(count: number): void {
    if (count > 0) this.dropUpTo(Math.min(this.firstKept + count, this.messages.length), "inferredDrop");
  }

  private dropUpTo(end: number, event: ContextEvent): void {
    for (const block of this.messages.slice(this.firstKept, end).flat()) this.builder.end(block);
    this.firstKept = Math.max(this.firstKept, end);
    this.builder.note(event);
  }

  private currentCall(): NonNullable<AgentThread["call"]> {
    if (this.call) return this.call;
    this.call = { turn: this.builder.addTurn({ startedAt: this.startedAt }), id: undefined, reply: [] };
    this.startedAt = null;
    this.messages.push(this.call.reply);
    return this.call;
  }
}
