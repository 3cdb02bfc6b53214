// pi's session logs: a list of entries in version 1, a tree of them since.
import type { DraftBlock, DraftThread } from "../../model/draft";
import { ThreadBuilder, type PlacedPiece } from "../builder/thread-builder";
import type { Format, Importer, RecordContext } from "../format";
import { asIndex, asObject, asString, asText, type JsonObject } from "../json";
import { hasFailed, holdsMessage, piecesOf, readCall, runFacts } from "./entries";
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

/** Beside those that hold a message. From `agent_start` on they are events of `pi --mode json`. */
const KNOWN_TYPES = new Set(
  `session compaction branch_summary custom_message model_change thinking_level_change custom label session_info
   agent_start agent_end turn_start turn_end message_start message_update
   tool_execution_start tool_execution_update tool_execution_end`.split(/\s+/),
);

class PiImporter implements Importer {
  private readonly builder = new ThreadBuilder("main");
  private readonly tree = new EntryTree(this.builder);
  private readonly byId = new Map<string, Entry>();
  /** In file order, the header included. */
  private readonly byIndex: Entry[] = [];
  private version = 1;

  read(record: JsonObject, context: RecordContext): void {
    const type = asText(record.type);
    if (!holdsMessage(record) && !KNOWN_TYPES.has(type)) context.skipUnknown(type);
    if (holdsMessage(record) && !asObject(record.message).role) context.warn("The entry has no message.");
    if (type === "session") this.version = asIndex(record.version) ?? 1;

    // A parent that is missing was on a broken line.
    const parent = record.parentId === null ? this.tree.root : this.byId.get(asText(record.parentId));
    if (parent) this.tree.branchFrom(parent);
    const pieces = piecesOf(record).map(context.place);
    const blocks =
      asObject(record.message).role === "assistant" && holdsMessage(record)
        ? this.addReply(record, pieces)
        : pieces.map((piece) => this.builder.add(piece));
    if (type === "compaction") this.tree.compact(blocks, this.firstKept(record));
    else this.tree.append(blocks);

    this.byIndex.push(this.tree.head);
    const id = asString(record.id);
    if (id) this.byId.set(id, this.tree.head);
  }

  threads(): DraftThread[] {
    const draft = this.builder.draft();
    return draft.turns.length + draft.blocks.length > 0 ? [draft] : [];
  }

  /** Returns the blocks that later prompts hold. */
  private addReply(record: JsonObject, pieces: PlacedPiece[]): DraftBlock[] {
    const call = readCall(record);
    if (call) this.builder.addTurn(call);
    const blocks = pieces.map((piece) => this.builder.add(piece, { isReply: call !== null }));
    if (!hasFailed(asObject(record.message))) return blocks;
    // pi leaves a failed reply out of later prompts. Early releases left out only its calls.
    const sendsText = this.version === 1 && !("id" in record);
    for (const block of blocks) if (!sendsText || block.kind === "toolCalls") this.builder.end(block);
    return blocks.filter(({ lastTurn }) => lastTurn === null);
  }

  private firstKept({ firstKeptEntryId, firstKeptEntryIndex }: JsonObject): Entry | undefined {
    return this.byId.get(asText(firstKeptEntryId)) ?? this.byIndex[asIndex(firstKeptEntryIndex) ?? -1];
  }
}
