import { asIndex, asObject, asText, type JsonObject } from "../json";
import { parentIdOf } from "./records";

/** A copy is written within milliseconds, and a model takes longer than this to answer. */
const COPY_MS = 1000;

/**
 * A fork's log, and some subagents', opens with a copy of the parent's. Only the newest versions say where that ends,
 * and some do not say that it is there. The copy has its original times, or those of the copying.
 */
export class Replay {
  isCopy: boolean;
  private isOver = false;
  private readonly id: unknown;
  private readonly firstOwnOrdinal: number | null;
  private readonly writtenAt: number;
  private readonly startedAt: number;
  private hasDatedTasks = false;

  constructor(
    sessionMeta: JsonObject,
    private readonly onEndOfCopy: () => void,
  ) {
    const meta = asObject(sessionMeta.payload);
    this.id = meta.id;
    this.firstOwnOrdinal = asIndex(meta.subagent_history_start_ordinal);
    this.writtenAt = Date.parse(asText(sessionMeta.timestamp));
    this.startedAt = Math.min(this.writtenAt, Date.parse(asText(meta.timestamp)) || Infinity);
    const mayCopy = parentIdOf(meta) !== undefined && !Number.isNaN(this.writtenAt);
    this.isCopy = Boolean(meta.forked_from_id) || this.firstOwnOrdinal !== null || mayCopy;
  }

  see(record: JsonObject): void {
    if (this.isOver) return;
    const { type, id, turn_id } = asObject(record.payload);
    const [ordinal, time] = [asIndex(record.ordinal), Date.parse(asText(record.timestamp))];
    const isNumbered = ordinal !== null && this.firstOwnOrdinal !== null;
    const taskAge = type === "task_started" ? timeOfId(this.id) - timeOfId(turn_id) : NaN;

    if (isNumbered && ordinal >= this.firstOwnOrdinal) this.end();
    else if (record.type === "session_meta") this.isCopy ||= id !== this.id;
    else if (!Number.isNaN(taskAge)) {
      this.hasDatedTasks = true;
      if (taskAge > (this.isCopy ? 0 : COPY_MS)) this.isCopy = true;
      else this.end();
    } else if (this.hasDatedTasks || isNumbered) return;
    else if (time < this.startedAt - COPY_MS) this.isCopy = true;
    else if (time > this.writtenAt + COPY_MS || (type === "token_count" && !this.isCopy)) this.end();
  }

  private end(): void {
    if (this.isCopy) this.onEndOfCopy();
    [this.isCopy, this.isOver] = [false, true];
  }
}

/** A version 7 UUID begins with the time at which it was made. NaN for any other id. */
function timeOfId(id: unknown): number {
  const time = /^[\da-f]{8}-[\da-f]{4}(?=-7)/i.exec(asText(id))?.[0];
  return parseInt(time?.replace("-", "") ?? "", 16);
}
