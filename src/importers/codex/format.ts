// Codex's session logs, which it calls rollouts.
import type { DraftThread } from "../../model/draft";
import type { Format, Importer, RecordContext } from "../format";
import { asCount, asTime } from "../figures";
import { asIndex, asObject, asString, asText, isObject, type JsonObject } from "../json";
import { piecesOf, readItem, runFacts } from "./records";
import { Replay } from "./replay";
import { RolloutThread } from "./rollout-thread";

const RECORD_TYPES = ["session_meta", "response_item", "event_msg", "turn_context", "compacted"];

export const codex: Format = {
  id: "codex",
  description: "a Codex session log, plain or compressed",
  recognises: (record) => RECORD_TYPES.includes(asString(record.type) ?? "") && isObject(record.payload),
  pieces: piecesOf,
  createImporter: () => new CodexImporter(),
  listing: { agent: "Codex", facts: runFacts },
};

class CodexImporter implements Importer {
  private readonly thread = new RolloutThread();
  /** Null until the first `session_meta`. */
  private replay: Replay | null = null;
  private runningTotal = "";

  read(record: JsonObject, context: RecordContext): void {
    const payload = asObject(record.payload);
    this.replay?.see(record);
    this.thread.now = asTime(record.timestamp);
    switch (record.type) {
      case "session_meta":
        // A later one is the parent's, in a fork.
        if (!this.replay) this.thread.addSetup(piecesOf(record).map(context.place));
        this.replay ??= new Replay(record);
        return;
      case "turn_context":
        this.thread.model = asString(payload.model) ?? this.thread.model;
        return;
      case "response_item": {
        const { fromModel, pieces } = readItem(payload);
        if (fromModel && this.isOwnWork) this.thread.addReply(pieces.map(context.place));
        else this.thread.addInput(pieces.map(context.place));
        return;
      }
      case "compacted":
        return this.thread.compact(
          piecesOf(record).map(context.place),
          Array.isArray(payload.replacement_history),
        );
      case "event_msg":
        return this.readEvent(payload);
      default:
        context.skipUnknown(asText(record.type));
    }
  }

  threads(): DraftThread[] {
    const draft = this.thread.builder.draft();
    return draft.turns.length + draft.blocks.length > 0 ? [draft] : [];
  }

  private get isOwnWork(): boolean {
    return this.replay?.isOver ?? true;
  }

  /** Other events repeat the items for the interface. */
  private readEvent(event: JsonObject): void {
    const info = asObject(event.info);
    this.thread.window =
      asCount(info.model_context_window ?? event.model_context_window) || this.thread.window;
    if (event.type === "thread_rolled_back") this.thread.rollBack(asIndex(event.num_turns) ?? 0);
    if (event.type !== "token_count" || !isObject(info.last_token_usage)) return;

    // The last count is written again whenever rate limits are, and with no input after a compaction.
    const runningTotal = asText(info.total_token_usage ?? info.last_token_usage);
    const isRepeat = runningTotal === this.runningTotal;
    this.runningTotal = runningTotal;
    const usage = info.last_token_usage;
    const input = asCount(usage.input_tokens);
    if (isRepeat || !input || !this.isOwnWork) return;
    this.thread.addCount({
      input,
      output: asCount(usage.output_tokens),
      thinking: asCount(usage.reasoning_output_tokens),
      cacheRead: asCount(usage.cached_input_tokens),
      cacheWrite: asCount(usage.cache_write_input_tokens),
    });
  }
}
