import type { DraftBlock } from "../../model/draft";
import type { ContextEvent } from "../../model/transcript";
import type { ThreadBuilder } from "../builder/thread-builder";
import { WalkLimit } from "../limits";

/** A point in the conversation: a block, and everything that came before it. */
export interface Point {
  block: DraftBlock | null;
  /** Of the record that holds the block. */
  uuid: string | undefined;
  previous: Point | null;
  depth: number;
  /**
   * Changes with each prompt and each model call. Parallel tool calls fork a log's chain within a step,
   * so only a parent in another step means that the user went back.
   */
  step: number;
}

export const START: Point = { block: null, uuid: undefined, previous: null, depth: 0, step: 0 };

/** The records that a compaction keeps, by uuid: a set of them, or a stretch. */
export type Kept = ReadonlySet<string | undefined> | { first: string; last: string };

/** Keeps a thread's window equal to the way from the start of its conversation to the head. */
export class Chain {
  /** Where each record left the conversation, by uuid. Null for one that has moved since, which stands for the head. */
  readonly points = new Map<string, Point | null>();
  head = START;
  /** Of the record being read. */
  uuid: string | undefined;
  private step = 0;
  private steps = 0;
  private readonly walks = new WalkLimit();

  constructor(private readonly builder: ThreadBuilder) {}

  beginStep(): void {
    this.step = ++this.steps;
  }

  push(block: DraftBlock): void {
    this.walks.earn(1);
    this.head = { block, uuid: this.uuid, previous: this.head, depth: this.head.depth + 1, step: this.step };
  }

  /** Puts the block of an earlier record at the head. */
  move({ uuid }: Point, block: DraftBlock): void {
    this.head = { block, uuid, previous: this.head, depth: this.head.depth + 1, step: this.step };
    if (uuid) this.points.set(uuid, null);
  }

  /** Ends what is not on the way to `target`, and brings back what is. */
  goTo(target: Point, event: ContextEvent): void {
    const returning: Point[] = [];
    let [from, to]: Array<Point | null | undefined> = [this.head, target];
    while (from && to && from !== to) {
      this.walks.spend(1);
      if (from.depth < to.depth) {
        returning.push(to);
        to = to.previous;
      } else {
        if (from.block) this.builder.end(from.block);
        from = from.previous;
      }
    }
    for (const point of returning.reverse()) point.block &&= this.builder.restore(point.block);
    // Editing a prompt that was never answered changes no turn.
    if (target.depth < this.sentDepth || returning.length > 0) this.builder.note(event);
    this.head = target;
    this.step = target.step;
  }

  /** How much of the conversation the latest prompt held. */
  private get sentDepth(): number {
    let point: Point | null = this.head;
    while (point?.block && point.block.firstTurn > this.builder.turns.length) {
      this.walks.spend(1);
      point = point.previous;
    }
    return point?.depth ?? 0;
  }

  compact(kept: Kept): void {
    const way = wayTo(this.head);
    const staying = new Set(
      "first" in kept ? this.stretchOf(way, kept) : way.filter(({ uuid }) => kept.has(uuid)),
    );
    this.walks.spend(way.length);
    this.head = START;
    this.step = 0;
    for (const point of way) {
      if (!point.block) continue;
      if (!staying.has(point)) this.builder.end(point.block);
      else this.move(point, point.block);
    }
    this.builder.note("compaction");
  }

  private stretchOf(way: Point[], { first, last }: { first: string; last: string }): Point[] {
    // A record with no block of its own has the point of the one before.
    const from = way.find(({ uuid }) => uuid === first)?.depth ?? (this.points.get(first)?.depth ?? NaN) + 1;
    const to = this.points.get(last)?.depth ?? way.findLast(({ uuid }) => uuid === last)?.depth ?? NaN;
    return way.filter(({ depth }) => from <= depth && depth <= to);
  }
}

/** From the start. */
export function wayTo(end: Point): Point[] {
  const way: Point[] = [];
  for (let point = end; point.previous; point = point.previous) way.push(point);
  return way.reverse();
}
