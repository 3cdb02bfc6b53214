import { Parser, type Language, type Point, type Tree } from "@vscode/tree-sitter-wasm";

/** Parses only what differs from the last text. Typing, and each pass of a rewrite, change little. */
export class IncrementalParser {
  private readonly parser: Parser;
  private last: { path: string; text: string; tree: Tree } | undefined;

  constructor(readonly grammar: Language) {
    this.parser = new Parser().setLanguage(grammar);
  }

  /** The tree is valid until the next call. */
  parse(path: string, text: string): Tree {
    const { last } = this;
    // Recovery from an error can depend on the old tree, and the same text must give the same answer.
    const old = last?.path === path && !last.tree.rootNode.hasError ? last : undefined;
    old?.tree.edit(changeBetween(old.text, text));
    const tree = this.parser.parse(text, old?.tree);
    if (!tree) throw new Error(`${path} could not be parsed.`);
    last?.tree.delete();
    this.last = { path, text, tree };
    return old && tree.rootNode.hasError ? this.parse(path, text) : tree;
  }
}

function changeBetween(before: string, after: string): Parameters<Tree["edit"]>[0] {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  let [oldEnd, newEnd] = [before.length, after.length];
  while (oldEnd > start && newEnd > start && before.charCodeAt(oldEnd - 1) === after.charCodeAt(newEnd - 1)) {
    oldEnd--;
    newEnd--;
  }
  return {
    startIndex: start,
    oldEndIndex: oldEnd,
    newEndIndex: newEnd,
    startPosition: pointAt(before, start),
    oldEndPosition: pointAt(before, oldEnd),
    newEndPosition: pointAt(after, newEnd),
  };
}

function pointAt(text: string, offset: number): Point {
  const lines = text.slice(0, offset).split("\n");
  return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
}
