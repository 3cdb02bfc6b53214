import { asObject, asText, type JsonObject } from "../json";

/** A copy is written within milliseconds, and a model takes longer than this to answer. */
const COPY_MS = 1000;

/** A fork's log opens with a copy of its parent's, and no record marks where that ends. */
export class Replay {
  isOver: boolean;
  private readonly createdAt: number | null;
  private readonly writtenAt: number;
  private hasDatedTasks = false;

  constructor(sessionMeta: JsonObject) {
    const { id, forked_from_id } = asObject(sessionMeta.payload);
    this.isOver = !forked_from_id;
    this.createdAt = timeOfId(id);
    this.writtenAt = Date.parse(asText(sessionMeta.timestamp));
  }

  see(record: JsonObject): void {
    if (this.isOver) return;
    const { type, turn_id } = asObject(record.payload);
    const startedAt = type === "task_started" ? timeOfId(turn_id) : null;
    if (startedAt !== null && this.createdAt !== null) {
      this.hasDatedTasks = true;
      this.isOver = startedAt >= this.createdAt;
    } else if (!this.hasDatedTasks) {
      this.isOver = Date.parse(asText(record.timestamp)) - this.writtenAt > COPY_MS;
    }
  }
}

/** A version 7 UUID begins with the time at which it was made. */
function timeOfId(id: unknown): number | null {
  const time = /^[\da-f]{8}-[\da-f]{4}(?=-7)/i.exec(asText(id))?.[0];
  return time === undefined ? null : parseInt(time.replace("-", ""), 16);
}
