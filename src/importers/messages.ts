// A saved request, or a bare list of messages. Each run of model messages is one turn.
import { NO_USAGE, type DraftBlock, type DraftThread } from "../model/draft";
import { ThreadBuilder, type PlacedPiece, type TurnReport } from "./builder/thread-builder";
import type { Reply } from "./dialects/dialect";
import { historyOf, readMessage } from "./dialects/read";
import { fingerprintOf } from "./fingerprint";
import { skipForeign, type Format, type Importer, type RecordContext } from "./format";
import { asString, type JsonObject } from "./json";
import { piecesOfStep, placeStep, readSteps, type Step } from "./message-steps";
import { TextTools } from "./message-text-tools";

export const messages: Format = {
  id: "messages",
  description: "a saved request {system, tools, messages} or a list of messages (Anthropic, OpenAI, Gemini)",
  recognises: (record) => (historyOf(record) ?? [record]).some(isMessage),
  pieces: (record) => readSteps(record).flatMap(piecesOfStep),
  createImporter: () => new MessagesImporter(),
};

const ROLES = ["system", "developer", "user", "assistant", "model", "tool", "function"];

/** Stricter than reading: a list of users with a `role` field is not a conversation. */
function isMessage(value: JsonObject): boolean {
  if ("role" in value) {
    return (
      ROLES.includes(asString(value.role) ?? "") &&
      ["content", "parts", "tool_calls"].some((key) => key in value)
    );
  }
  return (
    ("call_id" in value || "parts" in value) && !("kind" in value || "info" in value) && !!readMessage(value)
  );
}

/** A file may hold several requests. One that repeats the last and goes on continues it; any other is a thread. */
class MessagesImporter implements Importer {
  private current = new MessageThread("main");
  private readonly all = [this.current];
  private list: number | null = null;
  /** The steps of this request so far, while all of them repeat the current thread. */
  private repeated: Step<PlacedPiece>[] | null = null;

  read(record: JsonObject, context: RecordContext): void {
    const steps = readSteps(record);
    if (steps.length === 0)
      return skipForeign(record, context, "The record is neither a message nor a request.");
    const isRequest = historyOf(record) !== undefined;
    if (isRequest || context.list !== this.list) this.repeated = [];
    this.list = context.list;
    const model = asString(record.model ?? record.modelId);
    for (const step of steps) this.readStep(placeStep(step, context), model);
  }

  threads(): DraftThread[] {
    return this.all.map((thread) => thread.draft());
  }

  private readStep(step: Step<PlacedPiece>, model: string | undefined): void {
    if (this.repeated) {
      const expected = this.current.fingerprints[this.repeated.length];
      if (expected === stepFingerprint(step)) {
        this.repeated.push(step);
        return;
      }
      if (expected !== undefined) {
        this.current = new MessageThread(`conversation-${this.all.length + 1}`);
        this.all.push(this.current);
        for (const earlier of this.repeated) this.current.add(earlier, model);
      }
      this.repeated = null;
    }
    this.current.add(step, model);
  }
}

function stepFingerprint(step: Step): string {
  return step.pieces.map(fingerprintOf).join();
}

class MessageThread {
  readonly fingerprints: string[] = [];
  private readonly builder: ThreadBuilder;
  private readonly deferredTools = new Map<string, PlacedPiece>();
  private readonly textTools: TextTools;
  private history: DraftBlock[] = [];
  private model: string | null = null;
  private inReply = false;
  private isOver = false;

  constructor(id: string) {
    this.builder = new ThreadBuilder(id);
    this.textTools = new TextTools(this.builder);
  }

  add(step: Step<PlacedPiece>, model: string | undefined): void {
    const { fromModel, reply } = step;
    this.fingerprints.push(stepFingerprint(step));
    this.isOver = step.endsRun === true;
    if (this.isOver) return;
    this.model = reply?.model ?? model ?? this.model;
    if (step.isAnthropic) this.builder.assumedModel = "claude-unknown";
    // A reply that opens with a summary was written from that summary, not from the history before it.
    const summaryEnd = step.pieces.findLastIndex(({ kind }) => kind === "summary") + 1;
    for (const piece of step.pieces.slice(0, summaryEnd)) this.addPiece(piece, false);

    const lastReported = (this.builder.turns.at(-1)?.usage.input ?? null) !== null;
    if (fromModel && (!this.inReply || (reply && lastReported))) this.builder.addTurn(this.report(reply));
    else if (reply) Object.assign(this.builder.turns.at(-1) ?? {}, this.report(reply));
    this.inReply = fromModel;
    const rest = step.pieces.slice(summaryEnd);
    const output = this.textTools.takeOutput(rest[0], step);
    for (const block of output) this.history.push(block);
    const blocks = rest.slice(output.length > 0 ? 1 : 0).flatMap((piece) => this.addPiece(piece, fromModel));
    this.textTools.follow(step, blocks);
  }

  draft(): DraftThread {
    return this.builder.draft(this.inReply || this.isOver ? undefined : this.report());
  }

  private report(reply?: Reply): TurnReport {
    return {
      model: this.model,
      usage: reply?.usage ?? NO_USAGE,
      outputIsFinal: reply?.outputIsFinal ?? true,
      outputWasCut: reply?.outputWasCut ?? false,
      appliedEdits: reply?.appliedEdits,
    };
  }

  private addPiece(piece: PlacedPiece, isReply: boolean): DraftBlock[] {
    if (piece.deferred) {
      this.deferredTools.set(piece.label ?? "", piece);
      this.builder.deferredTools.add(piece.label ?? "");
      return [];
    }
    if (piece.kind === "summary") {
      for (const block of this.history) this.builder.end(block);
      this.history = [];
      this.builder.note("compaction");
    }
    const block = this.builder.add(piece, { isReply });
    if (piece.kind !== "system" && piece.kind !== "tools") this.history.push(block);
    for (const tool of piece.loadsTools ?? []) {
      const definition = this.deferredTools.get(tool);
      if (definition) this.builder.add(definition);
      this.deferredTools.delete(tool);
    }
    return [block];
  }
}
