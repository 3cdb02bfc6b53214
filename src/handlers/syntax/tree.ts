import { DIALECTS, type Dialect } from "./dialect";

export type Language = "typescript" | "javascript" | "python";

/** Offsets count UTF-16 units, as the editor does. */
export interface Span {
  start: number;
  end: number;
}

/** Texts by path, which stand in for what is on the disk. */
export type Texts = ReadonlyMap<string, string>;

/** How a file reaches the others of its project. */
export interface Modules {
  /** Unsaved files, and what earlier fixes are about to write. */
  readonly texts: Texts;
  /** They hold for these texts alone. */
  readonly answers: Answers;
  withTexts<T>(texts: Texts, ask: () => T): T;
  /** The project's own file behind an import. Undefined for other people's code. */
  imported(from: SourceFile, module: string): SourceFile | undefined;
  /** The files that import this one, or pass on its exports. */
  importersOf(file: SourceFile): SourceFile[];
  /** The other files of its package, tests apart, in which `pick` finds one of `words`, those with the most first. */
  naming(file: SourceFile, pick: PickWords, words: ReadonlySet<string>, limit?: number): SourceFile[];
  /** Undefined for a file that is gone, too large or not source. */
  file(path: string): SourceFile | undefined;
  /** The saved files of this one's project and language, by the words that `pick` finds in them. Nothing is parsed. */
  indexOf(path: string, pick: PickWords): WordIndex;
}

/** `path` begins at the project's root. */
export type PickWords = (text: string, path: string) => string[];
export type WordIndex = ReadonlyMap<string, string[]>;

/** A file, before it is parsed. */
export type Source = Pick<SourceFile, "path" | "text" | "project">;

export class SourceFile {
  readonly root: Node;
  /** Where the parser had to guess. */
  readonly errors: Span[] = [];
  readonly answers: Answers = [];
  private readonly byType = new Map<string, Node[]>();
  private lineBreaks: number[] | undefined;

  constructor(
    readonly path: string,
    readonly language: Language,
    readonly text: string,
    readonly project: Modules,
  ) {
    this.root = new Node(this, null, "root", null, 0, text.length);
  }

  get dialect(): Dialect {
    return DIALECTS[this.language];
  }

  /** Only for what a library does in one language. How the languages themselves differ is in `dialect`. */
  get isPython(): boolean {
    return this.language === "python";
  }

  /** Every node of these types, in the order of the text. */
  nodesOfType(...types: string[]): readonly Node[] {
    const key = types.join();
    let nodes = this.byType.get(key);
    if (!nodes) {
      const lists = types.map((type) => this.byType.get(type) ?? []);
      nodes = ([] as Node[]).concat(...lists).sort((a, b) => a.start - b.start);
      this.byType.set(key, nodes);
    }
    return nodes;
  }

  /** From 1. */
  lineAt(offset: number): number {
    this.lineBreaks ??= Array.from(this.text.matchAll(/\n/g), ({ index }) => index);
    let [low, high] = [0, this.lineBreaks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.lineBreaks[middle] ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  }

  register(node: Node): void {
    const nodes = this.byType.get(node.type);
    if (nodes) nodes.push(node);
    else this.byType.set(node.type, [node]);
  }
}

/**
 * A tree-sitter node, copied out of WebAssembly so that it has an identity and needs no freeing. Comments and
 * punctuation are left out; operators and other tokens that the grammar gives a field name are kept.
 */
export class Node implements Span {
  children: Node[] = [];

  constructor(
    readonly file: SourceFile,
    readonly parent: Node | null,
    readonly type: string,
    /** Its role in the parent, such as "body". */
    readonly field: string | null,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.file.text.slice(this.start, this.end);
  }

  is(...types: string[]): boolean {
    return types.includes(this.type);
  }

  child(field: string): Node | undefined {
    for (const child of this.children) if (child.field === field) return child;
    return undefined;
  }

  contains(other: Span): boolean {
    if (other.start < this.start || this.end < other.end) return false;
    return !(other instanceof Node) || other.file.path === this.file.path;
  }

  /** The nearest ancestor that matches. */
  closest(matches: (node: Node) => boolean): Node | undefined {
    let node = this.parent;
    while (node && !matches(node)) node = node.parent;
    return node ?? undefined;
  }

  /** This node and all below it, in the order of the text. `prune` keeps a node but not what it holds. */
  descendants(prune?: (node: Node) => boolean, found: Node[] = []): Node[] {
    const pending: Node[] = [this];
    for (let node = pending.pop(); node; node = pending.pop()) {
      found.push(node);
      if (node.children.length === 0 || prune?.(node)) continue;
      for (let at = node.children.length - 1; at >= 0; at--) pending.push(node.children[at] as Node);
    }
    return found;
  }
}

/** What has been worked out, in one slot for each function. Weak maps would slow the garbage collector. */
export type Answers = Array<Map<object, unknown> | undefined>;
let slots = 0;

function remembered<Key extends object, T>(
  answersFor: (key: Key) => Answers,
  compute: (key: Key) => T,
): (key: Key) => T {
  const slot = slots++;
  return (key: Key): T => {
    const answers = (answersFor(key)[slot] ??= new Map());
    let answer = answers.get(key) as T;
    if (answer === undefined && !answers.has(key)) answers.set(key, (answer = compute(key)));
    return answer;
  };
}

/** Remembers an answer for each node. A helper that many tools share is then worked through once. */
export function perNode<T>(compute: (node: Node) => T): (node: Node) => T {
  return remembered((node) => node.file.answers, compute);
}

/** The same for an answer that other files bear on. It holds until the project is asked about other texts. */
export function perQuestion<Key extends object, T>(
  fileOf: (key: Key) => SourceFile,
  compute: (key: Key) => T,
): (key: Key) => T {
  return remembered((key) => fileOf(key).project.answers, compute);
}
