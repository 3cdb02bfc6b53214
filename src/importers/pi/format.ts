// pi's session logs: a list of entries in version 1, a tree of them since.
import type { DraftBlock, DraftThread, DraftTurn } from "../../model/draft";
import { Setup } from "../builder/setup";
import { billSideCall } from "../builder/side-call";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import { asTime } from "../figures";
import { mayHoldContext, type Format, type Importer, type RecordContext } from "../format";
import { asArray, asIndex, asObject, asString, asText, type JsonObject } from "../json";
import {
  hasFailed,
  historyPieces,
  holdsMessage,
  isNotice,
  piecesOf,
  readCall,
  readUsage,
  runFacts,
} from "./entries";
import { systemMessageOf, systemParts } from "./system-message";
import { EntryTree, type Entry } from "../builder/entry-tree";

export const pi: Format = {
  id: "pi",
  description: "a pi session log",
  recognises: (record) =>
    (record.type === "session" && typeof record.cwd === "string" && "id" in record) ||
    (holdsMessage(record) && ["api", "stopReason", "usage"].every((key) => key in asObject(record.message))),
  pieces: piecesOf,
  createImporter: () => new PiImporter(),
  listing: { agent: "pi", facts: runFacts },
};

/** Beside those that hold a message. From `agent_end` on they are events of `pi --mode json`, which repeat text. */
const KNOWN_TYPES = new Set(
  `session compaction branch_summary custom_message context_edit usage custom
   agent_end turn_end message_start message_update compaction_end auto_compaction_end entry_appended
   tool_execution_start tool_execution_update tool_execution_end`.split(/\s+/),
);

class PiImporter implements Importer {
  private readonly builder = new ThreadBuilder("main");
  private readonly tree = new EntryTree(this.builder);
  private readonly setup = new Setup(this.builder);
  private readonly byId = new Map<string, Entry>();
  /** In file order, the header included. */
  private readonly byIndex: Entry[] = [];
  private version = 1;
  /** A fork begins with a copy of its parent's entries, which are older than the fork. */
  private forkedAt = 0;
  private latestCounted: DraftTurn | undefined;

  read(record: JsonObject, context: RecordContext): void {
    const type = asText(record.type);
    if (!holdsMessage(record) && !KNOWN_TYPES.has(type) && mayHoldContext(record)) context.skipUnknown(type);
    if (holdsMessage(record) && !asObject(record.message).role) context.warn("The entry has no message.");
    if (type === "session") {
      this.version = asIndex(record.version) ?? 1;
      this.forkedAt = (record.parentSession ? asTime(record.timestamp) : null) ?? 0;
    }

    // A parent that is missing was on a broken line.
    const parent = record.parentId === null ? this.tree.root : this.byId.get(asText(record.parentId));
    if (parent) this.tree.branchFrom(parent);
    this.setUp(record, context);
    this.add(record, historyPieces(record).map(context.place));
    // A summary, or a call that only keeps the cache warm.
    if (record.usage && !this.isInherited(record))
      billSideCall(this.latestCounted, readUsage(record.usage), asString(record.model));

    this.byIndex.push(this.tree.head);
    const id = asString(record.id);
    if (id) this.byId.set(id, this.tree.head);
  }

  threads(): DraftThread[] {
    const draft = this.builder.draft();
    return draft.turns.length + draft.blocks.length > 0 ? [draft] : [];
  }

  private setUp(record: JsonObject, context: RecordContext): void {
    const message = systemMessageOf(record);
    if (!message || !(holdsMessage(record) || record.type === "compaction")) return;
    const parts = systemParts(message);
    for (const [name, pieces] of parts) this.setup.set(name, pieces.map(context.place));
    const isWhole = record.type === "compaction" || record.parentId === null || message.replace === true;
    if (isWhole) this.setup.keepOnly(new Set(parts.map(([name]) => name)));
  }

  private add(record: JsonObject, pieces: PlacedPiece[]): void {
    const message = holdsMessage(record) ? asObject(record.message) : {};
    if (message.role === "assistant" && !isNotice(message))
      return this.tree.append(this.addReply(record, pieces));
    if (record.type === "context_edit") return this.edit(this.byId.get(asText(record.targetId)), pieces[0]);
    const blocks = pieces.map((piece) => this.builder.add(piece));
    if (record.type === "compaction") this.tree.compact(blocks, this.firstKept(record));
    else this.tree.append(blocks);
  }

  private edit(target: Entry | undefined, replacement: PlacedPiece | undefined): void {
    const old = target?.blocks[0];
    if (!target || !old) return this.tree.append([]);
    if (!replacement) return this.tree.replace(target, []);
    const call = (old.origin ?? old).result?.call;
    const kind = old.kind === "thinking" || old.kind === "toolCalls" ? "assistant" : old.kind;
    const piece = { ...replacement, kind, label: kind === old.kind ? old.label : "" };
    this.tree.replace(target, [call ? this.builder.addResult(piece, call) : this.builder.add(piece)]);
  }

  private isInherited({ timestamp }: JsonObject): boolean {
    return this.forkedAt > 0 && (asTime(timestamp) ?? Infinity) < this.forkedAt;
  }

  /** Returns the blocks that later prompts hold. */
  private addReply(record: JsonObject, pieces: PlacedPiece[]): DraftBlock[] {
    const call = this.isInherited(record) ? null : readCall(record);
    const turn = call && this.builder.addTurn(call);
    if (turn?.usage.input) this.latestCounted = turn;
    const blocks = pieces.map((piece) => this.builder.add(piece, { isReply: call !== null }));
    if (!hasFailed(asObject(record.message))) return blocks;
    // pi leaves a failed reply out of later prompts. Early releases left out only its calls.
    const sendsText = this.version === 1 && !("id" in record);
    for (const block of blocks) if (!sendsText || block.kind === "toolCalls") this.builder.end(block);
    return blocks.filter(({ lastTurn }) => lastTurn === null);
  }

  private firstKept({ firstKeptEntryId, firstKeptEntryIndex, retainedTail }: JsonObject): Entry | undefined {
    if (retainedTail && !firstKeptEntryId) return this.tree.startOfLast(asArray(retainedTail).length);
    return this.byId.get(asText(firstKeptEntryId)) ?? this.byIndex[asIndex(firstKeptEntryIndex) ?? -1];
  }
}
