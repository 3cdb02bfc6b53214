// Qwen Code's sessions: Claude Code's envelope around Gemini's messages.
import type { DraftBlock, DraftThread, DraftTurn } from "../../model/draft";
import { EntryTree, type Entry } from "../builder/entry-tree";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import { readGeminiUsage } from "../dialects/gemini";
import { asCount, asTime } from "../figures";
import { mayHoldContext, skipForeign, type Format, type Importer, type RecordContext } from "../format";
import { asObject, asString, asText, type JsonObject } from "../json";
import { piecesOf, runFacts } from "./records";

export const qwenCode: Format = {
  id: "qwen-code",
  description: "a Qwen Code session log",
  recognises: (record) =>
    "parentUuid" in record &&
    "sessionId" in record &&
    ("systemPayload" in record || Array.isArray(asObject(record.message).parts)),
  pieces: piecesOf,
  createImporter: () => new QwenImporter(),
  listing: { agent: "Qwen Code", facts: runFacts },
};

const TYPES = ["user", "assistant", "tool_result", "system"];

class QwenImporter implements Importer {
  private readonly builder = new ThreadBuilder("main");
  private readonly tree = new EntryTree(this.builder);
  private readonly entries = new Map<string, Entry>();
  /** The turn whose reply may go on: a subagent's log has a record for the text and one for each call. */
  private replying: DraftTurn | undefined;
  private lastInputAt: number | null = null;

  read(record: JsonObject, context: RecordContext): void {
    const type = asText(record.type);
    if (!TYPES.includes(type)) {
      if (mayHoldContext(record)) skipForeign(record, context, "The record is not of a session.");
      return;
    }
    const pieces = piecesOf(record).map(context.place);
    const parent = record.parentUuid === null ? this.tree.root : this.entries.get(asText(record.parentUuid));
    // Bookkeeping may hang anywhere in the tree, so only what is sent shows a rewind.
    if (type === "system" && pieces.length === 0) return this.remember(record, parent ?? this.tree.head);
    if (parent) this.tree.branchFrom(parent);
    if (type === "assistant") this.tree.append(this.addReply(record, pieces));
    else {
      this.replying = undefined;
      this.lastInputAt = asTime(record.timestamp);
      if (record.subtype !== "chat_compression") this.tree.append(pieces.map((it) => this.builder.add(it)));
      else this.tree.compact(this.keep(pieces), undefined);
    }
    this.remember(record, this.tree.head);
  }

  threads(): DraftThread[] {
    const draft = this.builder.draft();
    return draft.turns.length + draft.blocks.length > 0 ? [draft] : [];
  }

  private remember({ uuid }: JsonObject, entry: Entry): void {
    if (typeof uuid === "string") this.entries.set(uuid, entry);
  }

  private addReply(record: JsonObject, pieces: PlacedPiece[]): DraftBlock[] {
    // A branch's copy of its parent was billed there, and no model wrote the call of a skill that the user named.
    if (record.forkedFrom || record.clientInitiatedSkills) return pieces.map((it) => this.builder.add(it));
    const usage = readGeminiUsage(asObject(record.usageMetadata));
    if (!this.replying || (usage.input && this.replying.usage.input))
      this.replying = this.builder.addTurn({ startedAt: this.replying ? null : this.lastInputAt });
    const turn = this.replying;
    if (usage.input) turn.usage = usage;
    turn.model ??= asString(record.model) ?? null;
    turn.window ??= asCount(record.contextWindowSize) || null;
    turn.endedAt ??= asTime(record.timestamp);
    return pieces.map((piece) => this.builder.add(piece, { isReply: true }));
  }

  /** The calls and results that a compression keeps are not new ones. */
  private keep(pieces: PlacedPiece[]): DraftBlock[] {
    return pieces.map((piece) => {
      const call = piece.callId ? this.builder.resultOf(piece.callId)?.result?.call : undefined;
      if (!call) return this.builder.add(piece);
      return piece.kind === "toolCalls" ? this.builder.restore(call) : this.builder.addResult(piece, call);
    });
  }
}
