// Claude Code's session logs, and the output of `claude -p --output-format stream-json`.
import type { DraftThread } from "../../model/draft";
import { findCut } from "../builder/cut-markers";
import type { Reply } from "../dialects/dialect";
import { mayHoldContext, type Format, type Importer, type RecordContext } from "../format";
import { asTime } from "../figures";
import { asArray, asObject, asString, asText, isObject, type JsonObject } from "../json";
import { START, type Kept, type Point } from "./chain";
import { echoedRecord, piecesOf, readAssistant, runFacts } from "./records";
import { RunFigures } from "./run-figures";
import type { SessionThread } from "./session-thread";
import { setupParts } from "./setup-parts";
import { findSubagentFiles, SIDE_CALLS } from "./side-files";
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

/** Records that say nothing about the context, though they may hold text or a copy of a message. */
const BOOKKEEPING = new Set(
  `progress summary file-history-snapshot file-history-delta queue-operation last-prompt attribution-snapshot
   api-request api-request-blob call-started task-summary artifact-comment-monitor cost-state result
   stream_event tool_progress tool_use_summary auth_status control_request control_response`.split(/\s+/),
);

class ClaudeCodeImporter implements Importer {
  private readonly directory = new ThreadDirectory();
  private readonly figures = new RunFigures(this.directory.main);

  read(record: JsonObject, context: RecordContext): void {
    if (context.sideFile?.id === SIDE_CALLS) return this.figures.readSideCall(record);
    const thread = this.directory.threadOf(record, context.sideFile);
    this.figures.read(record, thread);
    this.readInto(thread, record, context);
    const echo = echoedRecord(record);
    if (echo) this.readInto(this.directory.echoThreadOf(record), echo, context);
  }

  threads(): DraftThread[] {
    const drafts = this.directory.drafts();
    this.figures.applyTo(drafts.map(({ turns }) => turns));
    return drafts;
  }

  private readInto(thread: SessionThread, record: JsonObject, context: RecordContext): void {
    const uuid = asString(record.uuid);
    // A resumed session writes some records again.
    if (uuid && thread.chain.points.has(uuid)) {
      const reply = record.type === "assistant" ? readAssistant(record) : undefined;
      if (reply?.id && reply.model !== "<synthetic>" && !thread.hasReply(reply.id))
        context.warn("A response has the uuid of an earlier record, and is not counted.");
      return;
    }
    const parent =
      record.parentUuid === null
        ? START
        : (thread.chain.points.get(asText(record.parentUuid)) ?? thread.chain.head);
    thread.now = asTime(record.timestamp);
    thread.chain.uuid = uuid;
    const point = this.apply(thread, record, parent, context);
    if (uuid) thread.chain.points.set(uuid, point);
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
        this.addReply(thread, record, reply, context);
        return thread.chain.head;
      }
      case "user":
        thread.addInput(piecesOf(record).map(context.place), parent);
        return thread.chain.head;
      case "attachment":
      case "api-request-shape": {
        // An attachment can arrive late, so only the prompt after it can show a rewind.
        const inStep = parent.step === thread.chain.head.step;
        attach(thread, record, context);
        return inStep ? thread.chain.head : parent;
      }
      case "content-replacement":
        for (const piece of piecesOf(record).map(context.place)) thread.replaceResult(piece);
        return parent;
      case "fork-context-ref":
        this.directory.fork(thread, asText(record.parentLastUuid), asString(record.parentAgentId));
        return parent;
      case "system":
        if (record.subtype === "microcompact_boundary") {
          thread.clearResults(asArray(asObject(record.microcompactMetadata).compactedToolIds).map(asText));
        }
        if (record.subtype !== "compact_boundary") return parent;
        thread.chain.compact(keptBy(record));
        return thread.chain.head;
      default:
        // The conversation is made of the records that are in the chain.
        if (!BOOKKEEPING.has(type) && ("parentUuid" in record || mayHoldContext(record)))
          context.skipUnknown(type);
        return parent;
    }
  }

  private addReply(thread: SessionThread, record: JsonObject, reply: Reply, context: RecordContext): void {
    const messageId = reply.id ?? asText(record.requestId ?? record.uuid ?? thread.builder.turns.length);
    const pieces = reply.pieces.map(context.place);
    if (this.directory.isInherited(thread, record, reply)) return thread.addInheritedReply(messageId, pieces);
    const wasBelieved = thread.placeholder.size === null;
    thread.addReplyPart(messageId, reply, pieces);
    this.directory.noteLaunches(thread, reply.pieces);
    if (wasBelieved && thread.placeholder.size !== null)
      context.warn(
        `The file reports ${thread.placeholder.size} input tokens however much the prompt holds. That figure is left out, so sizes are estimated and the cost is unknown.`,
      );
  }
}

function attach(thread: SessionThread, record: JsonObject, context: RecordContext): void {
  const parts = setupParts(record);
  for (const [name, pieces] of parts)
    thread.setup.state(name, pieces.map(context.place), record.type === "api-request-shape");
  if (parts.length > 0) return;
  thread.addContext(piecesOf(record).map(context.place));
  const { type, toolUseID, banner } = asObject(record.attachment);
  const result = type === "read_truncation_notice" && thread.builder.resultOf(asText(toolUseID));
  if (!result) return;
  const size = findCut(asText(banner))?.size ?? null;
  result.facts = { ...result.facts, cut: { how: "paged", size, shown: result.shape.length } };
}

/** stream-json spells the same fields in snake case. */
function keptBy({ compactMetadata, compact_metadata }: JsonObject): Kept {
  const metadata = asObject(compactMetadata ?? compact_metadata);
  const { uuids } = asObject(metadata.preservedMessages ?? metadata.preserved_messages);
  if (Array.isArray(uuids)) return new Set(uuids.map(asText));
  const segment = asObject(metadata.preservedSegment ?? metadata.preserved_segment);
  return {
    first: asText(segment.headUuid ?? segment.head_uuid),
    last: asText(segment.tailUuid ?? segment.tail_uuid),
  };
}
