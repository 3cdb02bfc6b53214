// What a chart is sent of a growing transcript. A reading keeps the objects that have not changed.
import type { Block, Thread, Transcript, Turn } from "../model/transcript";

interface ListChanges<Item> {
  length: number;
  /** The new and the changed items, each after its position. */
  changed: Array<[number, Item]>;
}

interface ThreadChanges extends Omit<Thread, "turns" | "blocks"> {
  turns: ListChanges<Turn>;
  blocks: ListChanges<Block>;
}

export interface TranscriptChanges extends Omit<Transcript, "threads"> {
  threads: ThreadChanges[];
}

/** With nothing before, the changes hold the whole transcript, and may be applied to any. */
export function changesBetween(before: Transcript | undefined, after: Transcript): TranscriptChanges {
  const known = threadsById(before);
  const threads = after.threads.map((thread) => ({
    ...thread,
    turns: listChanges(known.get(thread.id)?.turns, thread.turns),
    blocks: listChanges(known.get(thread.id)?.blocks, thread.blocks),
  }));
  return { ...after, threads };
}

/** Leaves `before` as it is. A list without changes stays the same object. */
export function withChanges(before: Transcript | undefined, changes: TranscriptChanges): Transcript {
  const known = threadsById(before);
  const threads = changes.threads.map((thread) => ({
    ...thread,
    turns: changedList(known.get(thread.id)?.turns, thread.turns),
    blocks: changedList(known.get(thread.id)?.blocks, thread.blocks),
  }));
  return { ...changes, threads };
}

function threadsById(transcript: Transcript | undefined): Map<string, Thread> {
  return new Map(transcript?.threads.map((thread) => [thread.id, thread]));
}

function listChanges<Item>(before: Item[] | undefined, after: Item[]): ListChanges<Item> {
  const changed: Array<[number, Item]> = [];
  after.forEach((item, position) => {
    if (item !== before?.[position]) changed.push([position, item]);
  });
  return { length: after.length, changed };
}

function changedList<Item>(before: Item[] = [], { length, changed }: ListChanges<Item>): Item[] {
  if (changed.length === 0 && length === before.length) return before;
  const items = before.slice(0, length);
  for (const [position, item] of changed) if (position <= items.length) items[position] = item;
  if (items.length < length) throw new Error("An earlier update is missing.");
  return items;
}
