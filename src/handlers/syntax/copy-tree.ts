// Copies tree-sitter's tree into plain nodes. Every read of its cursor is a call into WebAssembly, so few are made.
import type { Language as Grammar, Tree } from "@vscode/tree-sitter-wasm";
import { Node, type SourceFile } from "./tree";

const HAS_OPERATOR = /^(binary|unary|boolean|comparison|augmented|lexical|for_in_statement)/;
const LEAVES = new Set(
  "identifier property_identifier shorthand_property_identifier string_fragment string_start string_content string_end number integer".split(
    " ",
  ),
);
const BLOCKS = ["root", "block", "statement_block", "class_body", "switch_body"];

export class TreeCopier {
  private readonly types: string[];
  private readonly fields: Array<string | null>;
  private readonly isNamed: boolean[] = [];

  constructor(grammar: Grammar) {
    this.types = grammar.types.map(interned);
    this.fields = grammar.fields.map((name) => name && interned(name));
  }

  /** A statement that `earlier` has too is copied from there, which is many times quicker. Neither may have errors. */
  copy(tree: Tree, file: SourceFile, earlier: SourceFile | undefined): void {
    const { hasError } = tree.rootNode;
    const known = earlier && statementsByText(earlier);
    const cursor = tree.walk();
    if (hasError && cursor.nodeType === "ERROR") file.errors.push(file.root);
    let parent: Node | null = cursor.gotoFirstChild() ? file.root : null;
    while (parent) {
      const typeId = cursor.nodeTypeId;
      const type = this.types[typeId] ?? cursor.nodeType;
      const isNamed = (this.isNamed[typeId] ??= cursor.nodeIsNamed);
      if (hasError && (type === "ERROR" || cursor.nodeIsMissing)) {
        file.errors.push({ start: cursor.startIndex, end: cursor.endIndex });
      }
      const isOperator = !isNamed && HAS_OPERATOR.test(parent.type);
      const field = isNamed || isOperator ? (this.fields[cursor.currentFieldId] ?? null) : null;
      if (isNamed ? type !== "comment" && type !== "line_continuation" : field !== null) {
        const node: Node = new Node(file, parent, type, field, cursor.startIndex, cursor.endIndex);
        parent.children.push(node);
        file.register(node);
        const twin = known && BLOCKS.includes(parent.type) ? known.get(indentedText(node)) : undefined;
        if (twin?.type === type) copyChildren(twin, node);
        else if (isNamed && !LEAVES.has(type) && cursor.gotoFirstChild()) {
          parent = node;
          continue;
        }
      }
      while (parent && !cursor.gotoNextSibling()) {
        cursor.gotoParent();
        // An array that was pushed to has room for 17, and most nodes have two children.
        parent.children = parent.children.slice();
        parent = parent.parent;
      }
    }
    cursor.delete();
  }
}

/** V8 compares a property's name with a literal by address, and other strings by their characters. */
const interned = (name: string): string => Object.keys({ [name]: true })[0] ?? name;

/** Without recursion, since a chain of calls or sums nests as deep as it is long. */
function copyChildren(from: Node, to: Node): void {
  const { file } = to;
  const shift = to.start - from.start;
  const [sources, copies] = [[from], [to]];
  for (let source = sources.pop(); source; source = sources.pop()) {
    const copy = copies.pop() as Node;
    if (copy !== to) file.register(copy);
    if (source.children.length === 0) continue;
    copy.children = source.children.map(
      ({ type, field, start, end }) => new Node(file, copy, type, field, start + shift, end + shift),
    );
    for (let at = source.children.length - 1; at >= 0; at--) {
      sources.push(source.children[at] as Node);
      copies.push(copy.children[at] as Node);
    }
  }
}

function statementsByText(file: SourceFile): Map<string, Node> {
  const statements = new Map<string, Node>();
  for (const block of [file.root, ...file.nodesOfType(...BLOCKS)])
    for (const node of block.children) statements.set(indentedText(node), node);
  return statements;
}

/** In Python, the first line's indentation says what the others belong to. */
function indentedText({ file: { text }, start, end }: Node): string {
  let from = start;
  while (text[from - 1] === " " || text[from - 1] === "\t") from--;
  return text.slice(from, end);
}
