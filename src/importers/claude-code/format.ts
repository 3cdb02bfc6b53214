// Claude Code's session logs, and the output of `claude -p --output-format stream-json`.
import type { DraftThread } from "../../model/draft";
import type { Format, Importer, RecordContext } from "../format";
import { asCount, asTime } from "../figures";
import { asArray, asObject, asString, asText, isObject, type JsonObject } from "../json";
import { echoedRecord, piecesOf, readAssistant, runFacts } from "./records";
import { START, type Point, type SessionThread } from "./session-thread";
import { findSubagentFiles } from "./side-files";
import { ThreadDirectory } from "./thread-directory";

export const claudeCode: Format = {
  id: "claude-code",
  description: "a Claude Code session log, or its stream-json output",
  recognises: (record) =>
    // Other agents use the same envelope for messages of another shape.
    ("parentUuid" in record && "sessionId" in record && "isSidechain" in record && !("message" in record)) ||
    (record.type === "system" && record.subtype === "init" && "session_id" in record) ||
    ((record.type === "user" || record.type === "assistant") && "content" in asObject(record.message)),
  pieces: (record) => piecesOf(echoedRecord(record) ?? record),
  createImporter: () => new ClaudeCodeImporter(),
  sideFiles: findSubagentFiles,
  listing: { agent: "Claude Code", facts: runFacts },
};

/** Records that say nothing about the context. */
const BOOKKEEPING = new Set(
  `progress summary file-history-snapshot queue-operation last-prompt mode permission-mode ai-title custom-title
   bridge-session tag agent-name agent-color agent-setting pr-link worktree-state attribution-snapshot
   rate_limit_event stream_event tool_progress tool_use_summary auth_status control_request control_response`.split(
    /\s+/,
  ),
);

class ClaudeCodeImporter implements Importer {
  private readonly directory = new ThreadDirectory();
  /** By model. Only the closing record of stream-json states them. */
  private readonly windows = new Map<string | null, number | null>();

  read(record: JsonObject, context: RecordContext): void {
    this.readInto(this.directory.threadOf(record, context.sideFile), record, context);
    const echo = echoedRecord(record);
    if (echo) this.readInto(this.directory.echoThreadOf(record), echo, context);
  }

  threads(): DraftThread[] {
    const drafts = this.directory.drafts();
    if (this.windows.size === 0) return drafts;
    return drafts.map((thread) => ({
      ...thread,
      turns: thread.turns.map((turn) => ({ ...turn, window: this.windows.get(turn.model) ?? null })),
    }));
  }

  private readInto(thread: SessionThread, record: JsonObject, context: RecordContext): void {
    const uuid = asString(record.uuid);
    // A resumed session writes some records again.
    if (uuid && thread.points.has(uuid)) {
      const reply = record.type === "assistant" ? readAssistant(record) : undefined;
      if (reply?.id && reply.model !== "<synthetic>" && !thread.hasReply(reply.id))
        context.warn("A response has the uuid of an earlier record, and is not counted.");
      return;
    }
    const parent =
      record.parentUuid === null ? START : (thread.points.get(asText(record.parentUuid)) ?? thread.head);
    thread.now = asTime(record.timestamp);
    const point = this.apply(thread, record, parent, context);
    if (uuid) thread.points.set(uuid, point);
  }

  /** Returns the point from which a record that names this one as its parent goes on. */
  private apply(thread: SessionThread, record: JsonObject, parent: Point, context: RecordContext): Point {
    const type = asText(record.type);
    if ((type === "user" || type === "assistant") && !isObject(record.message)) {
      context.warn(`The ${type} record has no message.`);
      return parent;
    }
    switch (type) {
      case "assistant": {
        const reply = readAssistant(record);
        // The harness writes errors and filler under this name. No call was made.
        if (reply.model === "<synthetic>") return parent;
        const messageId = reply.id ?? asText(record.requestId ?? record.uuid ?? thread.builder.turns.length);
        thread.addReplyPart(messageId, reply, reply.pieces.map(context.place));
        this.directory.noteLaunches(thread, reply.pieces);
        return thread.head;
      }
      case "user":
        thread.addInput(piecesOf(record).map(context.place), parent);
        return thread.head;
      case "attachment": {
        // An attachment can arrive late, so only the prompt after it can show a rewind.
        const inStep = parent.step === thread.head.step;
        thread.addContext(piecesOf(record).map(context.place));
        return inStep ? thread.head : parent;
      }
      case "system":
        if (record.subtype === "microcompact_boundary") {
          thread.clearResults(asArray(asObject(record.microcompactMetadata).compactedToolIds).map(asText));
        }
        if (record.subtype !== "compact_boundary") return parent;
        thread.goTo(START, "compaction");
        return START;
      case "result":
        for (const [model, usage] of Object.entries(asObject(record.modelUsage))) {
          this.windows.set(model.replace("[1m]", ""), asCount(asObject(usage).contextWindow) || null);
        }
        return parent;
      default:
        if (!BOOKKEEPING.has(type)) context.skipUnknown(type);
        return parent;
    }
  }
}
