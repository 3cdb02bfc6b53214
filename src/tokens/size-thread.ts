import { isDeepStrictEqual } from "node:util";
import type { DraftBlock, DraftThread, DraftTurn, Usage } from "../model/draft";
import type { Thread } from "../model/transcript";
import { Counts } from "./counts";
import { premisesOf, SizingPass } from "./sizing-pass";

/** Later records may still add to this many of the last turns: one that is being answered, and the reply before. */
const OPEN_TURNS = 2;

export function sizeThread(draft: DraftThread, counts = new Counts()): Thread {
  return new SizingPass(premisesOf(draft), counts).finish(draft);
}

/** In place of `sizeThread`, for the threads of a run that grows. */
export function threadSizers(counts: Counts): (draft: DraftThread) => Thread {
  const sizers = new Map<string, ThreadSizer>();
  return (draft) => {
    const sizer = sizers.get(draft.id) ?? new ThreadSizer(counts);
    sizers.set(draft.id, sizer);
    return sizer.size(draft);
  };
}

/**
 * Sizes one thread again and again as its draft grows. Each time gives what `sizeThread` would, but goes on from the
 * last settled turn. A thread, turn or block that has not changed is the same object as before, and none is mutated.
 */
class ThreadSizer {
  private readonly seen = new SeenDraft();
  private settled: SizingPass | undefined;
  private countsRevision = 0;
  /** As the pass made it, and as it was handed out. */
  private last: { made: Thread; given: Thread } | undefined;

  constructor(private readonly counts: Counts) {}

  size(draft: DraftThread): Thread {
    const [premises, changedTurn] = [premisesOf(draft), this.seen.firstChangedTurn(draft)];
    const holds =
      this.settled &&
      changedTurn > this.settled.turnCount &&
      this.countsRevision === this.counts.revision &&
      isDeepStrictEqual(premises, this.settled.premises);
    if (holds && this.last && changedTurn === Infinity) return this.last.given;
    if (!holds || !this.settled) this.settled = new SizingPass(premises, this.counts);
    this.countsRevision = this.counts.revision;
    this.settled.advance(draft, draft.turns.length - OPEN_TURNS);

    const made = this.settled.fork().finish(draft);
    const given = this.last ? keepingUnchanged(made, this.last) : made;
    this.last = { made, given };
    return given;
  }
}

function keepingUnchanged(made: Thread, last: { made: Thread; given: Thread }): Thread {
  const kept = <T>(items: T[], lastMade: T[], lastGiven: T[]): T[] => {
    const list = items.map((item, at) =>
      item === lastMade[at] || isDeepStrictEqual(item, lastGiven[at]) ? (lastGiven[at] as T) : item,
    );
    return list.length === lastGiven.length && list.every((item, at) => item === lastGiven[at])
      ? lastGiven
      : list;
  };
  const turns = kept(made.turns, last.made.turns, last.given.turns);
  const blocks = kept(made.blocks, last.made.blocks, last.given.blocks);
  const thread = { ...made, turns, blocks };
  const isSame =
    turns === last.given.turns && blocks === last.given.blocks && isDeepStrictEqual(thread, last.given);
  return isSame ? last.given : thread;
}

/** Importers add to a draft in place, or build it anew. This remembers enough to tell how far back they went. */
class SeenDraft {
  private readonly turns: Array<DraftTurn | undefined> = [];
  private readonly usages: Array<Usage | undefined> = [];
  private readonly blocks: Array<DraftBlock | undefined> = [];
  private readonly lastTurns: number[] = [];
  private openPart = "";

  /** The first turn whose sizes may differ since the last call. Infinity if nothing does. */
  firstChangedTurn({ id, parentId, title, deferredTools, turns, blocks }: DraftThread): number {
    const openPart = JSON.stringify([id, parentId, title, [...deferredTools], turns.slice(-OPEN_TURNS)]);
    let first = openPart === this.openPart ? Infinity : turns.length - OPEN_TURNS + 1;
    this.openPart = openPart;
    for (let at = 0; at < Math.max(turns.length, this.turns.length); at++) {
      const turn = turns[at];
      if (turn === this.turns[at] && turn?.usage === this.usages[at]) continue;
      first = Math.min(first, at + 1);
      this.turns[at] = turn;
      this.usages[at] = turn?.usage;
    }
    for (let at = 0; at < Math.max(blocks.length, this.blocks.length); at++) {
      const [block, before] = [blocks[at], this.blocks[at]];
      const lastTurn = block?.lastTurn ?? Infinity;
      // A reply bears on the turn that wrote it, which is the one before it enters.
      if (block !== before)
        first = Math.min(first, (block?.firstTurn ?? Infinity) - 1, (before?.firstTurn ?? Infinity) - 1);
      else if (lastTurn === this.lastTurns[at]) continue;
      else first = Math.min(first, lastTurn + 1, (this.lastTurns[at] ?? 0) + 1);
      this.blocks[at] = block;
      this.lastTurns[at] = lastTurn;
    }
    return first;
  }
}
