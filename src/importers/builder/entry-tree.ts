import type { DraftBlock } from "../../model/draft";
import type { ThreadBuilder } from "./thread-builder";
import { WalkLimit } from "../limits";

export interface Entry {
  parent: Entry | null;
  depth: number;
  blocks: DraftBlock[];
  isInWindow: boolean;
  /** The latest compaction on the way to this entry, itself included. */
  compaction: Entry | null;
  /** On a compaction: the depth of the first entry that it keeps. */
  keptFrom?: number;
  /** The latest edit on the way to this entry, itself included. */
  edit: Entry | null;
  /** On an edit: the entry whose blocks its own replace. */
  target?: Entry;
  /** On a target: the edit that last stood for it. */
  editedAs?: Entry;
}

/** Keeps the window equal to what an agent with a tree of entries sends: the way from root to head, less what was compacted. */
export class EntryTree {
  readonly root: Entry = {
    parent: null,
    depth: 0,
    blocks: [],
    isInWindow: true,
    compaction: null,
    edit: null,
  };
  head = this.root;
  private readonly walks = new WalkLimit();

  constructor(private readonly builder: ThreadBuilder) {}

  append(blocks: DraftBlock[]): void {
    this.head = this.child(blocks);
  }

  /** Without `firstKept`, only the summary stays. */
  compact(summary: DraftBlock[], firstKept: Entry | undefined): void {
    const entry = this.child(summary);
    entry.compaction = entry;
    entry.keptFrom = firstKept?.depth ?? entry.depth;
    this.moveTo(entry);
    this.builder.note("compaction");
  }

  /** From here on along this branch, `blocks` stand for those of an earlier entry. */
  replace(target: Entry, blocks: DraftBlock[]): void {
    const shown = [target, target.editedAs].find((entry) => entry?.isInWindow);
    const entry = (this.head = this.child(blocks));
    [entry.edit, entry.target, target.editedAs] = [entry, target, entry];
    this.walks.spend(shown?.blocks.length ?? 0);
    if (this.remove(shown ?? entry)) this.builder.note("clearing");
  }

  /** The first of the last so many entries that hold blocks. */
  startOfLast(count: number): Entry | undefined {
    const held = windowAt(this.head).filter((entry) => entry.blocks.length > 0 && !entry.target);
    this.walks.spend(held.length);
    return held.slice(0, count).at(-1);
  }

  branchFrom(parent: Entry): void {
    if (this.moveTo(parent)) this.builder.note(parent === this.root ? "reset" : "rewind");
  }

  private child(blocks: DraftBlock[]): Entry {
    const { head } = this;
    this.walks.earn(1 + blocks.length);
    const { compaction, edit } = head;
    return { parent: head, depth: head.depth + 1, blocks, isInWindow: true, compaction, edit };
  }

  /** Returns whether any of its blocks had been sent. */
  private remove(entry: Entry): boolean {
    entry.isInWindow = false;
    for (const block of entry.blocks) this.builder.end(block);
    return entry.blocks.some(({ firstTurn }) => firstTurn <= this.builder.turns.length);
  }

  /** Returns whether a block that was sent has left or come back. */
  private moveTo(target: Entry): boolean {
    const [before, after] =
      this.head.compaction === target.compaction && this.head.edit === target.edit
        ? waysToFork(this.head, target)
        : [windowAt(this.head), windowAt(target)];
    this.walks.spend([...before, ...after].reduce((steps, { blocks }) => steps + 1 + blocks.length, 0));
    const staying = new Set(after);
    let hasChanged = false;
    for (const entry of before) if (!staying.has(entry) && this.remove(entry)) hasChanged = true;
    for (const entry of after.filter(({ isInWindow }) => !isInWindow).reverse()) {
      entry.isInWindow = true;
      if (entry.target) entry.target.editedAs = entry;
      entry.blocks = entry.blocks.map((block) => this.builder.restore(block));
      hasChanged ||= entry.blocks.length > 0;
    }
    this.head = target;
    return hasChanged;
  }
}

/** The entries from each of the two back to where their branches part, latest first. */
function waysToFork(a: Entry, b: Entry): [Entry[], Entry[]] {
  const ways: [Entry[], Entry[]] = [[], []];
  let [fromA, fromB]: Array<Entry | null | undefined> = [a, b];
  while (fromA && fromB && fromA !== fromB) {
    if (fromA.depth > fromB.depth) {
      ways[0].push(fromA);
      fromA = fromA.parent;
    } else {
      ways[1].push(fromB);
      fromB = fromB.parent;
    }
  }
  return ways;
}

/** Latest first. A summary replaces the summaries before it, even among the kept entries. */
function windowAt(head: Entry): Entry[] {
  const entries: Entry[] = [];
  const edited = new Set<Entry>();
  const keptFrom = head.compaction?.keptFrom ?? 0;
  for (let entry: Entry | null = head; entry && entry.depth >= keptFrom; entry = entry.parent) {
    const { target = entry } = entry;
    const isReplaced = edited.has(target) || (entry.keptFrom !== undefined && entry !== head.compaction);
    if (!isReplaced && target.depth >= keptFrom) entries.push(entry);
    if (entry.target) edited.add(target);
  }
  return entries;
}
