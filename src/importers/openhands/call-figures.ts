// The usage, model and times of each call. A plain message keeps no response, so its figures come from the totals.
import { NO_USAGE, type Usage } from "../../model/draft";
import type { TurnReport } from "../builder/thread-builder";
import { asCount, asTime } from "../figures";
import { asIndex, asObject, asObjects, asString, isObject, type JsonObject } from "../json";
import { readLiteLlmReply, withWholePrompt } from "../litellm";
import { responseOf } from "./events";

export class CallFigures {
  /** An evaluation's list of every call. */
  readonly listed: JsonObject[];
  private readonly positions: Map<unknown, number>;
  private readonly latencies: Map<unknown, unknown>;
  private readonly responseIds: Set<unknown>;
  /** The position in `listed` of the next call, and the running sums before it. Undefined while unknown. */
  private next: number | undefined = 0;
  private sums: JsonObject | undefined;
  private model: string | null = null;

  constructor(metrics: JsonObject, events: JsonObject[]) {
    this.listed = asObjects(metrics.token_usages);
    this.positions = new Map(this.listed.map((call, position) => [call.response_id, position]));
    this.latencies = new Map(
      asObjects(metrics.response_latencies).map((call) => [call.response_id, call.latency]),
    );
    this.responseIds = new Set(events.map((event) => responseOf(event).id));
  }

  /** Nothing was spent before this point. */
  start(): void {
    this.sums = {};
  }

  /** A call may have been made that left no action, so the next one's figures cannot be told from it. */
  loseTrack(): void {
    this.next = undefined;
    this.sums = undefined;
  }

  reportOf(action: JsonObject): TurnReport {
    const reply = readLiteLlmReply(responseOf(action));
    const position = reply ? this.positions.get(reply.id) : this.unclaimedPosition();
    const listed = this.listed[position ?? -1];
    const sums = asObject(action.llm_metrics).accumulated_token_usage;
    const usage = reply?.usage ?? (listed ? usageSince({}, listed) : this.growthTo(asObject(sums)));
    this.next = position === undefined ? undefined : position + 1;
    this.sums = isObject(sums) ? sums : undefined;

    const named = asString(listed?.model ?? asObject(sums).model);
    this.model = reply?.model ?? this.model ?? (named === "default" ? null : (named ?? null));
    // An action is stamped as soon as its reply is in.
    const endedAt = asTime(action.timestamp);
    const latency = this.latencies.get(reply?.id ?? listed?.response_id);
    const startedAt = endedAt && typeof latency === "number" ? Math.round(endedAt - 1000 * latency) : null;
    return { model: this.model, usage, startedAt, endedAt, outputWasCut: reply?.outputWasCut };
  }

  private unclaimedPosition(): number | undefined {
    const call = this.listed[this.next ?? -1];
    return call && !this.responseIds.has(call.response_id) ? this.next : undefined;
  }

  private growthTo(sums: JsonObject): Usage {
    if (!this.sums) return NO_USAGE;
    const usage = usageSince(this.sums, sums);
    // Newer versions also give the size of the last call alone, which shows a growth that holds two.
    const lastCall = asCount(sums.per_turn_token);
    const grown = (asCount(sums.prompt_tokens) ?? 0) - (asIndex(this.sums.prompt_tokens) ?? 0);
    return usage.input && (!lastCall || grown <= lastCall) ? usage : NO_USAGE;
  }
}

function usageSince(before: JsonObject, now: JsonObject): Usage {
  const growth = (key: string): number | null => {
    const count = asCount(now[key]);
    return count === null ? null : asIndex(count - (asIndex(before[key]) ?? 0));
  };
  return withWholePrompt({
    input: growth("prompt_tokens"),
    output: growth("completion_tokens"),
    thinking: null,
    cacheRead: growth("cache_read_tokens"),
    cacheWrite: growth("cache_write_tokens"),
  });
}
