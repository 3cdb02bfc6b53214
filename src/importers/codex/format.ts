// Codex's session logs, which it calls rollouts.
import type { DraftThread } from "../../model/draft";
import { mayHoldContext, type Format, type Importer, type RecordContext } from "../format";
import { asCount, asService, asTime } from "../figures";
import { asIndex, asObject, asString, asText, isObject, type JsonObject } from "../json";
import { inEnvelope, piecesOf, readItem, runFacts } from "./records";
import { Replay } from "./replay";
import { RolloutThread } from "./rollout-thread";
import { BYTES_PER_TOKEN } from "./sent-output";
import { RolloutUsage } from "./usage";

const RECORD_TYPES = ["session_meta", "response_item", "event_msg", "turn_context", "compacted"];
/** They hold text, but what of it reaches the model is logged as an item, too. */
const BOOKKEEPING = ["world_state", "retained_context", "realtime_item", "security_risk_score"];
/** Codex allows an output this much over its limit, for the lines that it puts before it. */
const OUTPUT_ALLOWANCE = 1.2;

export const codex: Format = {
  id: "codex",
  description: "a Codex session log, plain or compressed",
  recognises: (record) =>
    (RECORD_TYPES.includes(asString(record.type) ?? "") && isObject(record.payload)) ||
    record.record_type === "state" ||
    inEnvelope(record).type === "session_meta",
  pieces: (record) => piecesOf(inEnvelope(record)),
  createImporter: () => new CodexImporter(),
  listing: { agent: "Codex", facts: (record) => runFacts(inEnvelope(record)) },
};

class CodexImporter implements Importer {
  private readonly thread = new RolloutThread();
  private readonly usage = new RolloutUsage(this.thread);
  /** Null until the first `session_meta`. */
  private replay: Replay | null = null;
  /** In tokens, for the versions that state it with the turn and not with each output. */
  private outputLimit: number | undefined;

  read(line: JsonObject, context: RecordContext): void {
    const record = inEnvelope(line);
    const payload = asObject(record.payload);
    this.replay?.see(record);
    this.thread.now = asTime(record.timestamp);
    switch (record.type) {
      case "session_meta":
        // A later one is the parent's, in a fork.
        if (!this.replay) this.thread.addSetup(piecesOf(record).map(context.place));
        this.replay ??= new Replay(record, () => this.thread.endCopy());
        return;
      case "turn_context":
        return this.readSettings(payload);
      case "response_item": {
        const { fromModel, pieces } = readItem(payload, record.metadata, this.outputLimit);
        if (fromModel && this.isOwnWork) this.thread.addReply(pieces.map(context.place));
        else this.thread.addInput(pieces.map(context.place));
        return;
      }
      case "inter_agent_communication":
        return this.thread.addInput(piecesOf(record).map(context.place));
      case "compacted":
        this.usage.settle();
        return this.thread.compact(
          piecesOf(record).map(context.place),
          Array.isArray(payload.replacement_history),
        );
      case "token_usage_record":
        if (this.isOwnWork) this.usage.readRecord(payload);
        return;
      case "event_msg":
        return this.readEvent(payload);
      default: {
        const type = asText(record.type);
        if (!BOOKKEEPING.includes(type) && mayHoldContext(record)) context.skipUnknown(type);
      }
    }
  }

  threads(): DraftThread[] {
    const draft = this.thread.builder.draft();
    return draft.turns.length + draft.blocks.length > 0 ? [draft] : [];
  }

  private get isOwnWork(): boolean {
    return !this.replay?.isCopy;
  }

  private readSettings(settings: JsonObject): void {
    this.thread.model = asString(settings.model) ?? this.thread.model;
    if ("service_tier" in settings) this.usage.service = asService(settings.service_tier);
    const { mode, limit } = asObject(settings.truncation_policy);
    const tokens = (asIndex(limit) ?? 0) / (mode === "bytes" ? BYTES_PER_TOKEN : 1);
    if (tokens > 0) this.outputLimit = Math.ceil(tokens * OUTPUT_ALLOWANCE);
  }

  /** Other events repeat the items for the interface. */
  private readEvent(event: JsonObject): void {
    const info = asObject(event.info);
    this.thread.stateWindow(asCount(info.model_context_window ?? event.model_context_window));
    switch (event.type) {
      case "thread_settings_applied":
        return this.readSettings({ ...asObject(event.thread_settings), model: undefined });
      case "thread_rolled_back":
        return this.thread.rollBack(asIndex(event.num_turns) ?? 0);
      case "token_count":
        return this.usage.readCount(info, this.isOwnWork);
      case "turn_aborted":
        this.thread.isAnswering = false;
        return;
      case "task_complete":
        return this.usage.settle();
    }
  }
}
