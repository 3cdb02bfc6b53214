// A resumed or forked log repeats the calls of an earlier one.
import { hash } from "node:crypto";
import type { Copies } from "../analysis/own-turns";
import type { Block, Thread, Turn } from "../model/transcript";

/** 16 MB. A full bucket forgets its oldest entry. */
const [BUCKETS, BUCKET_SIZE] = [2 ** 18, 8];
/** A provider's ids are long and random. Short ones, such as `call_1`, come again in every run. */
const LEAST_RANDOM_ID = 20;

/** What a thread's turns and results are known by in another log. No text can be had from a print. */
export interface ThreadPrints {
  turns: TurnPrint[];
  /** Those before the first result. */
  openingTurns: TurnPrint[];
  /** A result is a copy if an earlier log left a print that it seeks. With null for those, it always is. */
  results: Array<[blockId: number, leaves: number[], seeks: number[] | null]>;
}

type TurnPrint = [index: number, print: number];

/** Remembers the runs that it is shown, in a table of fixed size. */
export class CopyFinder {
  private readonly seen = new Float64Array(BUCKETS * BUCKET_SIZE);

  /** For each thread of a run, what an earlier run held. */
  copiesIn(threads: ThreadPrints[]): Copies[] {
    const isSeen = (print: number): boolean => this.bucketOf(print).includes(print);
    const seenTurns = (turns: TurnPrint[]): Set<number> =>
      new Set(turns.filter(([, print]) => isSeen(print)).map(([index]) => index));
    const copies = threads.map(({ turns, openingTurns, results }) => ({
      turns: seenTurns(turns),
      openingTurns: seenTurns(openingTurns),
      results: new Set(results.filter(([, , seeks]) => seeks?.some(isSeen) ?? true).map(([id]) => id)),
    }));
    // Only now, since nothing is a copy of its own run.
    for (const { turns, openingTurns, results } of threads) {
      for (const [, print] of [...openingTurns, ...turns]) this.remember(print);
      for (const [, leaves] of results) for (const print of leaves) this.remember(print);
    }
    return copies;
  }

  private remember(print: number): void {
    const bucket = this.bucketOf(print);
    if (!bucket.includes(print)) bucket.copyWithin(1, 0)[0] = print;
  }

  private bucketOf(print: number): Float64Array {
    const start = (print % BUCKETS) * BUCKET_SIZE;
    return this.seen.subarray(start, start + BUCKET_SIZE);
  }
}

/** A turn is known by the newest result that it holds, or before the first by its newest block. */
export function printsOf({ turns, blocks }: Thread): ThreadPrints {
  const results = blocks.filter(({ result }) => result);
  const byFirstTurn = (some: Block[]): Map<number, Block> => new Map(some.map((it) => [it.firstTurn, it]));
  const [resultAt, blockAt] = [byFirstTurn(results), byFirstTurn(blocks)];
  const prints: ThreadPrints = {
    turns: [],
    openingTurns: [],
    results: results.map((block) => resultPrints(block, turns)),
  };
  let newest: Block | undefined;
  for (const turn of turns) {
    newest = resultAt.get(turn.index) ?? newest;
    const print = newest ? printAt("turn", newest, turn) : openingPrint(blockAt.get(turn.index), turn);
    if (print) (newest ? prints.turns : prints.openingTurns).push([turn.index, print]);
  }
  return prints;
}

function resultPrints(block: Block, turns: Turn[]): ThreadPrints["results"][number] {
  const { callId = "", turn = 0 } = block.result ?? {};
  const isInherited = turn === 0;
  const print = printAt("result", block, turns[turn - 1]);
  const own = print ? [print] : [];
  if (callId.length < LEAST_RANDOM_ID) return [block.id, own, isInherited ? null : own];
  // An inherited result has no turn to know it by, and a fork may be read before its parent.
  const [id, inherited] = [fingerprint("id", callId), fingerprint("inherited", callId)];
  return isInherited ? [block.id, [id, inherited], [id]] : [block.id, [...own, id], [...own, inherited]];
}

function printAt(kind: string, block: Block, turn: Turn | undefined): number | null {
  const callId = block.result?.callId;
  if (!callId || !turn?.reportedInputTokens) return null;
  if (turn.time === null && callId.length < LEAST_RANDOM_ID) return null;
  // `tokens` may be measured in one log and estimated in the other. `cautiousTokens` follows from the text.
  const content = [block.label, block.preview, block.cautiousTokens];
  return fingerprint(kind, callId, content, turn.time, turn.reportedInputTokens);
}

function openingPrint(newest: Block | undefined, turn: Turn): number | null {
  const { time, model, reportedInputTokens, outputTokens } = turn;
  if (time === null || !reportedInputTokens) return null;
  return fingerprint("opening", newest?.preview, time, model, reportedInputTokens, outputTokens);
}

/** 52 bits, and never the 0 of an empty place. */
function fingerprint(...facts: unknown[]): number {
  return Number.parseInt(hash("sha256", JSON.stringify(facts)).slice(0, 13), 16) + 1;
}
