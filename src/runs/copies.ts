// A resumed or forked log repeats the calls of an earlier one.
import { createHash } from "node:crypto";
import type { Block, Thread, Transcript, Turn } from "../model/transcript";

/** 16 MB. A full bucket forgets its oldest entry. */
const [BUCKETS, BUCKET_SIZE] = [2 ** 18, 8];
/** A provider's ids are long and random. Short ones, such as `call_1`, come again in every run. */
const LEAST_RANDOM_ID = 20;

/** Remembers the turns and results of the transcripts that it is shown, in a table of fixed size. */
export class CopyFinder {
  private readonly seen = new Float64Array(BUCKETS * BUCKET_SIZE);
  /** Remembered once the transcript is done, since nothing is a copy of its own transcript. */
  private pending: number[] = [];

  /** For each thread, the turns (by index) and results (by block id) that an earlier transcript held. */
  copiesIn({ threads }: Transcript): Array<{ turns: Set<number>; results: Set<number> }> {
    const copies = threads.map((thread) => ({
      turns: this.copiedTurns(thread),
      results: new Set(
        thread.blocks.filter((block) => this.isCopiedResult(block, thread.turns)).map(({ id }) => id),
      ),
    }));
    for (const print of this.pending) {
      const bucket = this.bucketOf(print);
      if (!bucket.includes(print)) bucket.copyWithin(1, 0)[0] = print;
    }
    this.pending = [];
    return copies;
  }

  /** A turn is known by the newest result that it holds. One that holds none carries nothing. */
  private copiedTurns({ turns, blocks }: Thread): Set<number> {
    const newestByTurn = new Map(blocks.filter(({ result }) => result).map((it) => [it.firstTurn, it]));
    const copied = new Set<number>();
    let newest: Block | undefined;
    for (const turn of turns) {
      newest = newestByTurn.get(turn.index) ?? newest;
      if (newest && this.meetsAgainAt("turn", newest, turn)) copied.add(turn.index);
    }
    return copied;
  }

  private isCopiedResult(block: Block, turns: Turn[]): boolean {
    if (!block.result) return false;
    const { callId, turn } = block.result;
    const isInherited = turn === 0;
    const isRepeated = this.meetsAgainAt("result", block, turns[turn - 1]);
    if (callId.length < LEAST_RANDOM_ID) return isInherited || isRepeated;
    // An inherited result has no turn to know it by, and a fork may be read before its parent.
    const isKnownId = this.meetsAgain("id", callId);
    if (!isInherited) return isRepeated || this.holds(fingerprint(["inherited", callId]));
    this.meetsAgain("inherited", callId);
    return isKnownId;
  }

  private meetsAgainAt(kind: string, block: Block, turn: Turn | undefined): boolean {
    const callId = block.result?.callId;
    if (!callId || !turn?.reportedInputTokens) return false;
    if (turn.time === null && callId.length < LEAST_RANDOM_ID) return false;
    // `tokens` may be measured in one log and estimated in the other. `cautiousTokens` follows from the text.
    const content = [block.label, block.preview, block.cautiousTokens];
    return this.meetsAgain(kind, callId, content, turn.time, turn.reportedInputTokens);
  }

  private meetsAgain(...facts: unknown[]): boolean {
    const print = fingerprint(facts);
    this.pending.push(print);
    return this.holds(print);
  }

  private holds(print: number): boolean {
    return this.bucketOf(print).includes(print);
  }

  private bucketOf(print: number): Float64Array {
    const start = (print % BUCKETS) * BUCKET_SIZE;
    return this.seen.subarray(start, start + BUCKET_SIZE);
  }
}

/** 53 bits, and never the 0 of an empty place. */
function fingerprint(facts: unknown[]): number {
  return Number(createHash("sha256").update(JSON.stringify(facts)).digest().readBigUInt64BE() >> 11n) + 1;
}
