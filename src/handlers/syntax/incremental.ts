import { Parser, type Language, type Point, type Tree } from "@vscode/tree-sitter-wasm";
import { TreeCopier } from "./copy-tree";
import type { SourceFile } from "./tree";

/** Parses only what differs from the last text. Typing, and each pass of a rewrite, change little. */
export class IncrementalParser {
  private readonly parser: Parser;
  private readonly copier: TreeCopier;
  private last: { file: SourceFile; tree: Tree } | undefined;

  constructor(grammar: Language) {
    this.parser = new Parser().setLanguage(grammar);
    this.copier = new TreeCopier(grammar);
  }

  /** Gives an empty file its nodes. */
  parse(file: SourceFile): SourceFile {
    const { last } = this;
    // Recovery from an error can depend on the old tree, and the same text must give the same answer.
    const old = last?.file.path === file.path && !last.tree.rootNode.hasError ? last : undefined;
    old?.tree.edit(changeBetween(old.file.text, file.text));
    const tree = this.parser.parse(file.text, old?.tree);
    if (!tree) throw new Error(`${file.path} could not be parsed.`);
    last?.tree.delete();
    this.last = { file, tree };
    if (old && tree.rootNode.hasError) return this.parse(file);
    this.copier.copy(tree, file, old?.file);
    return file;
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
  let [row, lineStart] = [0, 0];
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) {
    row++;
    lineStart = at + 1;
  }
  return { row, column: offset - lineStart };
}
