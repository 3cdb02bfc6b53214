// What a trace has found.
import type { Node } from "../syntax/tree";
import type { Frame } from "./frames";
import type { Slice } from "./slices";
import type { SourceKind } from "./sources";

export interface Cut {
  slice: Slice;
  frame: Frame | undefined;
}

export interface Read {
  kind: SourceKind;
  node: Node;
  /** Only names or its use suggest that it is one. */
  isGuess?: boolean;
}

/** A place on the way, and a phrase for what stands there. */
export interface Note {
  node: Node;
  what: string;
}

export interface Flow {
  /** Reads that reach the result whole. */
  unbounded: Read[];
  cuts: Cut[];
  /** Caps on each item of a list, which keep several items in view. */
  snippets: Slice[];
  /** Why a part of the result is small. */
  bounds: Note[];
  /** Where a part of the result could be followed no further. */
  ends: Note[];
  /** It passes through the paging helper. */
  isPaged: boolean;
  /** It holds something other than constants and the model's own arguments. */
  carriesData: boolean;
  /** Every expression on the way. */
  path: Set<Node>;
}

export class Findings {
  /** By the calls that lead to each: one `fetch` in a client serves many requests. */
  private readonly reads = new Map<string, Read>();
  private readonly limitedReads = new Set<string>();
  readonly cuts = new Map<Node, Cut>();
  readonly snippets = new Set<Slice>();
  readonly bounds: Note[] = [];
  readonly ends: Note[] = [];
  readonly path = new Set<Node>();
  /** Whole reads, those that were limited afterwards included. */
  readCount = 0;
  /** Limits on data from outside. */
  limitCount = 0;
  /** Whether anything comes from outside the code. A receipt is kept apart, since cutting it loses nothing. */
  hasData = false;
  hasReceipt = false;
  isPaged = false;

  addRead(read: Read, frame: Frame | undefined): void {
    this.reads.set(`${frame?.id ?? ""} ${read.node.start}-${read.node.end}`, read);
    this.readCount++;
    this.hasData = true;
  }

  addBound(node: Node, what: string): void {
    this.bounds.push({ node, what });
  }

  addReceipt(node: Node, what: string): void {
    this.addBound(node, what);
    this.hasReceipt = true;
  }

  addLimit(node: Node, what: string): void {
    this.addBound(node, what);
    this.limitCount++;
  }

  addEnd(node: Node, what: string): void {
    this.ends.push({ node, what });
    this.hasData = true;
  }

  /** Takes in the findings behind a limit. `everywhere`: the limit is on every way from those reads to the result. */
  addLimited(inner: Findings, everywhere: boolean): void {
    if (everywhere) for (const key of inner.reads.keys()) this.limitedReads.add(key);
    for (const key of inner.limitedReads) this.limitedReads.add(key);
    for (const node of inner.path) this.path.add(node);
    for (const [node, cut] of inner.cuts) this.cuts.set(node, cut);
    for (const slice of inner.snippets) this.snippets.add(slice);
    this.readCount += inner.readCount;
    this.limitCount += inner.limitCount;
    this.hasData ||= inner.hasData;
    this.hasReceipt ||= inner.hasReceipt;
    this.isPaged ||= inner.isPaged;
  }

  flow(): Flow {
    const { isPaged, bounds, ends, path } = this;
    const whole = [...this.reads].flatMap(([key, read]) => (this.limitedReads.has(key) ? [] : read));
    const sure = whole.filter(({ isGuess }) => !isGuess);
    // A limit or a cut elsewhere on the way may be on the very data that the names speak of.
    const unbounded = sure.length + this.limitCount + this.cuts.size > 0 ? sure : whole;
    return {
      unbounded: isPaged ? [] : unbounded,
      cuts: isPaged ? [] : [...this.cuts.values()],
      snippets: [...this.snippets],
      bounds,
      ends,
      isPaged,
      carriesData: this.hasData || this.hasReceipt,
      path,
    };
  }
}
