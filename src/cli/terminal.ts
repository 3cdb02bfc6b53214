import { pipeline } from "node:stream/promises";
import { styleText } from "node:util";
import stringWidth from "string-width";

/** Control characters and direction overrides, with which a transcript could rewrite the screen. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function inert(text: string): string {
  return text.replace(UNSAFE, "\ufffd");
}

export function printError(message: string): void {
  console.error(message.split("\n").map(inert).join("\n"));
}

/** A word of ours, where standard output belongs to something else. */
export function tell(message: string): void {
  process.stderr.write(`context-budget: ${inert(message)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(jsonLine(value));
}

export function jsonLine(value: unknown): string {
  return `${safeJson(value)}\n`;
}

/** Prints what `printJson` would, a part at a time. A huge log's report can be longer than a string may be. */
export async function printLargeJson(value: object): Promise<void> {
  await printAll(jsonParts(value));
  process.stdout.write("\n");
}

/** Only as fast as the reader takes it. */
export async function printAll(parts: Iterable<string> | AsyncIterable<string>): Promise<void> {
  await pipeline(parts, process.stdout, { end: false }).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  });
}

const ITEMS_A_PART = 200;

function* jsonParts(value: unknown): Generator<string> {
  if (!holdsLongList(value)) {
    yield safeJson(value);
  } else if (Array.isArray(value)) {
    const step = value.length > ITEMS_A_PART ? ITEMS_A_PART : 1;
    for (let at = 0; at < value.length; at += step) {
      yield at === 0 ? "[" : ",";
      if (step === 1) yield* jsonParts(value[at]);
      else yield safeJson(value.slice(at, at + step)).slice(1, -1);
    }
    yield "]";
  } else {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    for (const [at, [key, field]] of fields.entries()) {
      yield `${at === 0 ? "{" : ","}${safeJson(key)}:`;
      yield* jsonParts(field);
    }
    yield "}";
  }
}

function holdsLongList(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return (Array.isArray(value) && value.length > ITEMS_A_PART) || Object.values(value).some(holdsLongList);
}

function safeJson(value: unknown): string {
  return JSON.stringify(value).replace(
    UNSAFE,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function styled(format: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;
}

export function terminalWidth(): number {
  return process.stdout.isTTY ? Math.max(60, Math.min(process.stdout.columns, 120)) : 100;
}

/** Inert, and broken at spaces to fit the terminal. */
export function wrapped(text: string, indent: string): string[] {
  const width = terminalWidth() - indent.length;
  const lines = inert(text).match(new RegExp(String.raw`\S.{0,${width - 1}}(?=\s|$)|\S+`, "gu")) ?? [];
  return lines.map((line) => indent + line);
}

/** Inert, and no wider than `width` columns. */
export function clip(text: string, width: number): string {
  const characters = Array.from(inert(text.slice(0, 4 * width)));
  if (stringWidth(characters.join("")) <= width) return characters.join("");
  while (stringWidth(characters.join("")) >= width && characters.length > 0) characters.pop();
  return `${characters.join("")}…`;
}

export interface Column<Row> {
  title: string;
  align?: "right";
  cell(row: Row): string;
}

const MAX_CELL_WIDTH = 36;

/** The last column takes the width that is left. */
export function table<Row>(columns: Column<Row>[], rows: Row[]): string[] {
  const lines = [null, ...rows].map(() => "");
  let used = 0;
  columns.forEach((column, position) => {
    const limit = position === columns.length - 1 ? Math.max(12, terminalWidth() - used - 2) : MAX_CELL_WIDTH;
    const cells = [column.title, ...rows.map((row) => clip(column.cell(row), limit))];
    const width = cells.reduce((widest, cell) => Math.max(widest, stringWidth(cell)), 0);
    cells.forEach((cell, row) => {
      const padding = " ".repeat(width - stringWidth(cell));
      lines[row] = `${lines[row] ?? ""}  ${column.align ? padding + cell : cell + padding}`;
    });
    used += width + 2;
  });
  return lines.map((line, row) => (row === 0 ? styled("dim", line.trimEnd()) : line.trimEnd()));
}
