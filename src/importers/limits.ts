// What bounds the time and memory that one transcript may take. docs/formats.md lists the limits.
import { getHeapStatistics } from "node:v8";
import type { DraftThread } from "../model/draft";
import { InputError } from "../model/input-error";

const MAX_THREADS = 100_000;
const MAX_TURNS = 500_000;
const MAX_BLOCKS = 2_000_000;
export const MAX_RECORD_BYTES = 128 * 2 ** 20;
/** For a file with a document that is read in parts. */
export const MAX_DOCUMENT_BYTES = 2 ** 30;
/** A file is no transcript if none of this many first records, good or bad, belongs to a format. */
export const MAX_UNRECOGNISED = 1000;
/** Each finding and row repeats a name. */
export const MAX_NAME_LENGTH = 1000;

export function refuseIfTooMany(count: number, limit: number, what: string): void {
  if (count > limit)
    throw new InputError(`The transcript has more than the limit of ${limit.toLocaleString("en")} ${what}.`);
}

export function refuseIfTooLarge(threads: DraftThread[]): void {
  const sum = (key: "turns" | "blocks"): number => threads.reduce((all, it) => all + it[key].length, 0);
  refuseIfTooMany(threads.length, MAX_THREADS, "threads");
  refuseIfTooMany(sum("turns"), MAX_TURNS, "turns");
  refuseIfTooMany(sum("blocks"), MAX_BLOCKS, "blocks");
}

/** The part of the heap's limit that is for new objects only. */
const YOUNG_BYTES = 48 * 2 ** 20;
/** V8 collects once half of the free room is used up, so garbage alone does not fill this much. */
const FULL_SHARE = 0.8;

/** Running out of memory ends a process with no chance of a message, so reading stops short of that. */
export function refuseIfMemoryIsShort(): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  const room = Math.max(limit - YOUNG_BYTES, YOUNG_BYTES);
  if (used > FULL_SHARE * room)
    throw new InputError(
      `The transcript needs more than the ${Math.round(room / 2 ** 20)} MB of memory at hand.`,
    );
}

const [FREE_STEPS, STEPS_PER_ITEM] = [10_000, 50];

/** A short record can send a reader over a long history. This keeps such walks in step with the file. */
export class WalkLimit {
  private left = FREE_STEPS;

  earn(items: number): void {
    this.left += STEPS_PER_ITEM * items;
  }

  spend(steps: number): void {
    if ((this.left -= steps) < 0)
      throw new InputError(
        `The transcript goes back over its history more than the limit of ${STEPS_PER_ITEM} times.`,
      );
  }
}
