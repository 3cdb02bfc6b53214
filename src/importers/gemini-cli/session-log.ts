// A session's messages in their last form, and the order in which they entered and left.
import type { Usage } from "../../model/draft";
import type { PlacedPiece } from "../builder/thread-builder";
import type { ContextEvent } from "../../model/transcript";
import { fingerprintOf } from "../fingerprint";
import { asTime } from "../figures";
import { asObjects, asString, asText, isObject, type JsonObject } from "../json";
import { KeptPiece } from "../builder/kept-piece";
import { isResult, usageOf } from "./records";

export interface Message {
  id: string;
  fromModel: boolean;
  model: string | null;
  usage: Usage | null;
  endedAt: number | null;
  outputWasCut: boolean;
  wasCancelled: boolean;
  /** It had left, and was written again. */
  isBack: boolean;
  /** All but the results of its calls. */
  pieces: KeptPiece[];
  /** By call id, as first sent. */
  results: Map<string, KeptPiece>;
  /** By call id: a result's latest form. */
  fingerprints: Map<string, string>;
}

export type Step =
  | { enters: Message }
  | { leave: Message[]; why: ContextEvent }
  | { shrinks: Message; callId: string; to: KeptPiece };

const CUT_NOTICE = "Response truncated due to token limits";

export class SessionLog {
  readonly steps: Step[] = [];
  private readonly live = new Map<string, Message>();
  /** In order. It may still hold some that have left. */
  private stack: Message[] = [];
  private readonly seen = new Set<string>();
  private readonly callers = new Map<string, Message>();
  private reply: Message | undefined;
  /** The latest reply and what followed it. A change to any other message applies only from now on. */
  private readonly unsent = new Set<Message>();

  /** A new message, or one written again under its id. */
  put(record: JsonObject, pieces: PlacedPiece[]): void {
    const id = asString(record.id) ?? `#${this.steps.length}`;
    const message = this.live.get(id) ?? this.open(id, record);
    if (isObject(record.tokens)) message.usage = usageOf(record.tokens);
    message.model = asString(record.model)?.replace(/^models\//, "") ?? message.model;
    message.wasCancelled = asObjects(record.toolCalls).some(({ status }) => status === "cancelled");

    const known = new Set(message.pieces.map(({ piece }) => piece.callId));
    const isUnsent = this.unsent.has(message);
    if (isUnsent) message.pieces = [];
    for (const piece of pieces) {
      const { callId } = piece;
      const isNewCall = piece.kind === "toolCalls" && !known.has(callId);
      if (callId && isNewCall) this.callers.set(callId, message);
      if (isResult(piece) && this.answer(piece, message)) continue;
      if (isUnsent || isNewCall) message.pieces.push(new KeptPiece(piece));
    }
  }

  patch(id: string, results: PlacedPiece[]): void {
    const message = this.live.get(id);
    if (message) for (const result of results) this.answer(result, message);
  }

  /** Like the CLI, drops everything for an id that it does not know. */
  rewindTo(id: string): void {
    const target = this.live.get(id);
    this.drop(this.stack.splice(target ? this.stack.lastIndexOf(target) : 0), "rewind");
  }

  remove(ids: string[]): void {
    const messages = ids.flatMap((id) => this.live.get(id) ?? []);
    this.drop(messages, "trimming");
  }

  keepOnly(ids: Set<string>): void {
    const held = [...this.live.values()];
    const leaving = held.filter(({ id }) => !ids.has(id));
    this.stack = held.filter(({ id }) => ids.has(id));
    const isStart =
      this.stack.length > 0 && this.stack.every((message, position) => message === held[position]);
    this.drop(leaving, isStart ? "rewind" : "trimming");
  }

  private drop(messages: Message[], why: ContextEvent): void {
    for (const message of messages) if (this.live.get(message.id) === message) this.live.delete(message.id);
    if (messages.length > 0) this.steps.push({ leave: messages, why });
  }

  private open(id: string, record: JsonObject): Message {
    const message: Message = {
      id,
      fromModel: record.type === "gemini",
      model: null,
      usage: null,
      endedAt: replyTime(record),
      outputWasCut: false,
      wasCancelled: false,
      isBack: this.seen.has(id),
      pieces: [],
      results: new Map(),
      fingerprints: new Map(),
    };
    if (message.fromModel && !message.isBack && (record.tokens ?? record.model)) {
      this.reply = message;
      this.unsent.clear();
    }
    if (this.reply && record.type === "info" && asText(record.content).includes(CUT_NOTICE))
      this.reply.outputWasCut = true;
    this.seen.add(id);
    this.live.set(id, message);
    this.stack.push(message);
    this.unsent.add(message);
    this.steps.push({ enters: message });
    return message;
  }

  /** Newer versions log a result twice: with its call, and as a user's message. False if its call is unknown. */
  private answer(result: PlacedPiece, holder: Message): boolean {
    const caller = holder.fromModel ? holder : this.callers.get(asText(result.callId));
    const { callId } = result;
    if (!caller || !callId) return false;
    const [before, now] = [caller.fingerprints.get(callId), fingerprintOf(result)];
    if (before === now) return true;
    caller.fingerprints.set(callId, now);
    const kept = new KeptPiece(result);
    if (before === undefined || this.unsent.has(caller)) caller.results.set(callId, kept);
    else this.steps.push({ shrinks: caller, callId, to: kept });
    return true;
  }
}

/** A reply is logged when it is complete, but in older versions one with no text only after its calls have run. */
function replyTime({ timestamp, toolCalls }: JsonObject): number | null {
  const time = asTime(timestamp);
  const isLate = asObjects(toolCalls).some((call) => (asTime(call.timestamp) ?? Infinity) <= (time ?? 0));
  return isLate ? null : time;
}
