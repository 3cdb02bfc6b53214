// Small edits that follow the file's own layout.
import { statementOf } from "./functions";
import type { Node, SourceFile, Span } from "./tree";

export interface Edit extends Span {
  text: string;
  /** Whose offsets these are, where that may not be the file that holds the tool's code. */
  file?: SourceFile;
}

export const within = (file: SourceFile, edits: Edit[]): Edit[] => edits.map((edit) => ({ file, ...edit }));

export const insert = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });
export const replace = ({ start, end }: Span, text: string): Edit => ({ start, end, text });

/** Edits are written with "\n" and get the file's line ending here. Those at one offset keep their order. */
export function applyEdits(file: SourceFile, edits: Edit[]): string {
  const lineEnd = /\r?\n/.exec(file.text)?.[0] ?? "\n";
  let result = "";
  let position = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < position) throw new Error("Two edits overlap.");
    result += file.text.slice(position, start) + text.replace(/\r?\n/g, lineEnd);
    position = end;
  }
  return result + file.text.slice(position);
}

export interface Style {
  /** One level of indentation. */
  indent: string;
  /** What ends a statement: ";" or nothing. */
  end: string;
  /** Writes a string literal. */
  quote: (text: string) => string;
}

export function styleOf(file: SourceFile): Style {
  const isMost = (nodes: readonly Node[], matches: (text: string) => boolean): boolean =>
    2 * nodes.filter(({ text }) => matches(text)).length > nodes.length;
  const strings = file.nodesOfType("string").filter(({ text }) => !/^\w*("""|''')/.test(text));
  const mark = isMost(strings, (text) => text.endsWith("'")) ? "'" : '"';
  const statements = file.nodesOfType(
    "import_statement",
    "lexical_declaration",
    "return_statement",
    "expression_statement",
  );
  return {
    indent: /^[^\s/*#].*[{([:]\r?\n(?:\r?\n)*([ \t]+)\S/m.exec(file.text)?.[1] ?? file.dialect.indent,
    end: file.dialect.indentsBlocks || isMost(statements, (text) => !text.endsWith(";")) ? "" : ";",
    quote: (text) =>
      mark +
      JSON.stringify(text)
        .slice(1, -1)
        .replaceAll("'", mark === "'" ? "\\'" : "'") +
      mark,
  };
}

export function lineStart(file: SourceFile, offset: number): number {
  return offset === 0 ? 0 : file.text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset of the line's break, or of the end of the file. */
export function lineEnd(file: SourceFile, offset: number): number {
  const rest = /[^\r\n]*/y;
  rest.lastIndex = offset;
  return offset + (rest.exec(file.text)?.[0].length ?? 0);
}

/** The indentation of the line that a node starts on. */
export function indentOf({ file, start }: Node): string {
  return /^[ \t]*/.exec(file.text.slice(lineStart(file, start), start))?.[0] ?? "";
}

export function startsLine({ file, start }: Node): boolean {
  return file.text.slice(lineStart(file, start), start).trim() === "";
}

/** Indents every line of `text` but the first. */
export function hang(text: string, indent: string): string {
  return text.replace(/\n(?=.)/g, `\n${indent}`);
}

/** Where a node's line ends, if only a comma or a comment follows it there. Otherwise undefined. */
function endOfOwnLine({ file, end }: Node): number | undefined {
  const rest = file.text.slice(end, lineEnd(file, end));
  return /^\s*[,;]?\s*(\/\/.*|#.*|\/\*.*\*\/\s*)?$/.test(rest) ? end + rest.length : undefined;
}

/** Adds statements after the one that holds `node`, past any comment on its last line. */
export function insertAfter(node: Node, code: string): Edit {
  const statement = statementOf(node);
  const at = endOfOwnLine(statement);
  const text = hang(`\n${code}`, indentOf(statement));
  return at === undefined ? insert(statement.end, `${text}\n${indentOf(statement)}`) : insert(at, text);
}

/** Adds statements before the one that holds `node`, and before the comment lines above it. */
export function insertBefore(node: Node, code: string): Edit {
  const statement = statementOf(node);
  const { file } = statement;
  const indent = indentOf(statement);
  if (!startsLine(statement))
    return insert(statement.start, `${hang(code, indent)}${file.dialect.separator}`);
  const previous = statement.parent?.children.findLast(({ end }) => end <= statement.start);
  let at = lineStart(file, statement.start);
  while (at > 0) {
    const above = lineStart(file, at - 1);
    if (above < (previous?.end ?? 0) || !/^\s*(\/\/|#(?!!)|\/?\*)/.test(file.text.slice(above, at))) break;
    at = above;
  }
  return insert(at, `${indent}${hang(code, indent)}\n`);
}

/**
 * Adds an item to a bracketed, comma-separated node: an object, array, pattern, or list of parameters or arguments.
 * It goes last, or before `before`.
 */
export function addItem(list: Node, item: string, before?: Node): Edit[] {
  const { file } = list;
  if (before) {
    const gap = startsLine(before) ? `\n${indentOf(before)}` : " ";
    return [insert(before.start, `${hang(item, indentOf(before))},${gap}`)];
  }
  const last = list.children.at(-1);
  if (!last) {
    const padding = list.text.startsWith("{") ? file.dialect.padding : "";
    return [
      insert(list.start + 1, padding + hang(item, indentOf(list)) + (list.text.length === 2 ? padding : "")),
    ];
  }
  const at = endOfOwnLine(last);
  const first = list.children.findLast(startsLine);
  if (at === undefined || !first) return [insert(last.end, `, ${hang(item, indentOf(last))}`)];
  const hasComma = /^\s*,/.test(file.text.slice(last.end, at));
  const line = hang(`\n${item}`, indentOf(first));
  return hasComma ? [insert(at, `${line},`)] : [insert(last.end, ","), insert(at, line)];
}

/** Removes a statement with its lines. A comment after it stays. */
export function removeStatement(statement: Node): Edit {
  const { file } = statement;
  const end = lineEnd(file, statement.end);
  const rest = file.text.slice(statement.end, end).trimStart();
  if (!startsLine(statement) || rest !== "")
    return { start: statement.start, end: end - rest.length, text: "" };
  const start = lineStart(file, statement.start);
  const blankAbove = start === 0 || /\n\r?\n$/.test(file.text.slice(Math.max(0, start - 3), start));
  const breaks = (blankAbove ? /^(\r?\n){1,2}/ : /^\r?\n/).exec(file.text.slice(end, end + 4))?.[0] ?? "";
  return { start, end: end + breaks.length, text: "" };
}
