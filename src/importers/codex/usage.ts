import type { Usage } from "../../model/draft";
import type { Service } from "../../model/prices";
import { billSideCall } from "../builder/side-call";
import { asCount, asService } from "../figures";
import { asObject, asString, asText, isObject, type JsonObject } from "../json";
import type { RolloutThread } from "./rollout-thread";

/**
 * A log's usage figures. A `token_count` gives a turn's, at the latest once its tools have run. Newer logs also write a
 * `token_usage_record` as each response ends, and a call that is no turn, such as a compaction's, has only that.
 */
export class RolloutUsage {
  service: Service | undefined;
  private runningTotal = "";
  /** The latest record, until a count repeats it. */
  private latest: { usage: Usage; model: string | undefined; isBilled: boolean } | undefined;
  private readonly responseIds = new Set<unknown>();

  constructor(private readonly thread: RolloutThread) {}

  readRecord(record: JsonObject): void {
    const usage = this.usageOf(record.usage, record.service_tier);
    if (!usage.input || this.responseIds.has(record.response_id)) return;
    if (record.response_id) this.responseIds.add(record.response_id);
    this.settle();
    this.latest = { usage, model: asString(record.model), isBilled: this.thread.isAnswering };
    if (this.latest.isBilled) this.thread.addCount(usage);
  }

  readCount(info: JsonObject, isOwnWork: boolean): void {
    if (!isObject(info.last_token_usage)) return;
    // The last count is written again whenever rate limits are, and with no input after a compaction.
    const runningTotal = asText(info.total_token_usage ?? info.last_token_usage);
    const isRepeat = runningTotal === this.runningTotal;
    this.runningTotal = runningTotal;
    const usage = this.usageOf(info.last_token_usage);
    if (isRepeat || !usage.input || !isOwnWork) return;

    const record = this.latest?.usage.input === usage.input ? this.latest : undefined;
    if (record) this.latest = undefined;
    else this.settle();
    if (!record?.isBilled) this.thread.addCount(record?.usage ?? usage);
  }

  /** No count will follow for the latest record. */
  settle(): void {
    const { latest } = this;
    this.latest = undefined;
    if (!latest || latest.isBilled) return;
    // A response that was interrupted has no figures to add to.
    const turn = this.thread.builder.turns.slice(-10).findLast(({ usage }) => usage.input);
    if (turn) billSideCall(turn, latest.usage, latest.model ?? this.thread.model ?? undefined);
    else this.thread.addCount(latest.usage);
  }

  private usageOf(value: unknown, tier?: unknown): Usage {
    const usage = asObject(value);
    return {
      input: asCount(usage.input_tokens),
      output: asCount(usage.output_tokens),
      thinking: asCount(usage.reasoning_output_tokens),
      cacheRead: asCount(usage.cached_input_tokens),
      cacheWrite: asCount(usage.cache_write_input_tokens),
      service: tier ? asService(tier) : this.service,
    };
  }
}
