// Reads rows from a SQLite database. Node 20 has no SQLite, and no WebAssembly build of it reads beside a running writer.
import { InputError } from "../../model/input-error";
import { Pages } from "./pages";

/** Blobs and fractions read as null. */
type Value = string | number | null;
export type Row = Partial<Record<string, Value>>;

interface Cell {
  /** The page with the keys up to this one. Zero on a leaf. */
  child: number;
  rowId: number;
  /** Empty in the inner pages of a table, which only lead to the rows. */
  values(): Value[];
}

/** SQLite's own limit. */
const MAX_DEPTH = 20;
const [INDEX_INNER, TABLE_INNER, INDEX_LEAF, TABLE_LEAF] = [2, 5, 10, 13];
/** The bytes of each type of value below the texts and blobs. */
const WIDTHS = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
const damaged = (): InputError => new InputError("The database is damaged.");

export class Database {
  readonly pages: Pages;
  private schema: Array<{ type: Value; table: Value; root: number; columns: string[] }> | undefined;

  constructor(path: string) {
    this.pages = new Pages(path);
  }

  /** None if there is no such table. */
  rows(table: string): Row[] {
    const { root, columns = [] } = this.find("table", table) ?? {};
    return root
      ? Array.from(
          this.walk(root, () => 0),
          (cell) => rowOf(columns, cell),
        )
      : [];
  }

  /** The rows with this ASCII text in a column that an index begins with, in its order. Each is read on demand. */
  rowsWith(table: string, column: string, text: string): Array<() => Row> {
    const [rows, index] = [this.find("table", table), this.find("index", table, column)];
    if (!rows) return [];
    if (!index) throw new InputError(`The table ${table} has no index on ${column}.`);
    const compare = (cell: Cell): number => {
      const key = String(cell.values()[0]);
      return key < text ? -1 : Number(key > text);
    };
    return Array.from(this.walk(index.root, compare), (entry) => () => {
      const rowId = Number(entry.values().at(-1));
      for (const cell of this.walk(rows.root, (other) => other.rowId - rowId))
        return rowOf(rows.columns, cell);
      throw damaged();
    });
  }

  private find(type: string, table: string, first?: string): { root: number; columns: string[] } | undefined {
    this.schema ??= Array.from(
      this.walk(1, () => 0),
      (cell) => cell.values(),
    )
      // An index with a condition leaves rows out.
      .filter(([, , , , sql]) => !/\bwhere\b/i.test(String(sql)))
      .map(([kind = null, , owner = null, root, sql]) => ({
        type: kind,
        table: owner,
        root: Number(root),
        columns: columnsIn(String(sql)),
      }));
    return this.schema.find(
      (item) => item.type === type && item.table === table && (!first || item.columns[0] === first),
    );
  }

  /** The cells under a page that `compare` puts neither before nor after what is wanted, in order. */
  private *walk(
    number: number,
    compare: (cell: Cell) => number,
    seen = new Set<number>(),
    depth = 0,
  ): Generator<Cell> {
    if (seen.has(number) || depth > MAX_DEPTH) throw damaged();
    seen.add(number);
    const page = this.pages.read(number);
    const header = number === 1 ? 100 : 0;
    const type = page.readUInt8(header);
    const isInner = type === INDEX_INNER || type === TABLE_INNER;
    if (!isInner && type !== INDEX_LEAF && type !== TABLE_LEAF) throw damaged();
    const count = page.readUInt16BE(header + 3);
    const cellAt = (position: number): Cell =>
      this.cell(page, type, page.readUInt16BE(header + (isInner ? 12 : 8) + 2 * position));
    let [first, end] = [0, count];
    while (first < end) {
      const middle = (first + end) >> 1;
      if (compare(cellAt(middle)) < 0) first = middle + 1;
      else end = middle;
    }
    for (let position = first; position < count; position++) {
      const cell = cellAt(position);
      if (isInner) yield* this.walk(cell.child, compare, seen, depth + 1);
      if (compare(cell) > 0) return;
      if (type !== TABLE_INNER) yield cell;
    }
    if (isInner) yield* this.walk(page.readUInt32BE(header + 8), compare, seen, depth + 1);
  }

  private cell(page: Buffer, type: number, start: number): Cell {
    const child = type === INDEX_INNER || type === TABLE_INNER ? page.readUInt32BE(start) : 0;
    const cursor = { at: child ? start + 4 : start };
    const size = type === TABLE_INNER ? 0 : varint(page, cursor);
    const rowId = type === TABLE_INNER || type === TABLE_LEAF ? varint(page, cursor) : 0;
    return { child, rowId, values: () => (size ? valuesIn(this.payload(page, cursor.at, size, type)) : []) };
  }

  /** What does not fit its page goes on in a chain of others. */
  private payload(page: Buffer, start: number, size: number, type: number): Buffer {
    const { usable, count } = this.pages;
    const most = type === TABLE_LEAF ? usable - 35 : Math.floor(((usable - 12) * 64) / 255) - 23;
    if (size <= most) return page.subarray(start, start + size);
    if (size > usable * count) throw damaged();
    const least = Math.floor(((usable - 12) * 32) / 255) - 23;
    const filling = least + ((size - least) % (usable - 4));
    let filled = filling <= most ? filling : least;
    const payload = Buffer.alloc(size);
    page.copy(payload, 0, start, start + filled);
    for (let next = page.readUInt32BE(start + filled); filled < size;) {
      const overflow = this.pages.read(next);
      filled += overflow.copy(payload, filled, 4, usable);
      next = overflow.readUInt32BE(0);
    }
    return payload;
  }
}

function varint(bytes: Buffer, cursor: { at: number }): number {
  let value = 0;
  for (let length = 1; length < 9; length++) {
    const byte = bytes.readUInt8(cursor.at++);
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return value;
  }
  return value * 256 + bytes.readUInt8(cursor.at++);
}

function valuesIn(record: Buffer): Value[] {
  const cursor = { at: 0 };
  const headerEnd = varint(record, cursor);
  const values: Value[] = [];
  for (let at = headerEnd; cursor.at < headerEnd;) {
    const type = varint(record, cursor);
    const width = WIDTHS[type] ?? Math.floor((type - 12) / 2);
    if (type >= 1 && type <= 5) values.push(record.readIntBE(at, width));
    else if (type === 6) values.push(Number(record.readBigInt64BE(at)));
    else if (type === 8 || type === 9) values.push(type - 8);
    else values.push(type > 12 && type % 2 === 1 ? record.toString("utf8", at, at + width) : null);
    at += width;
  }
  return values;
}

/** The first word of each item between a definition's outer brackets. Constraints follow the columns. */
function columnsIn(sql: string): string[] {
  const items = sql.slice(sql.indexOf("(") + 1).replace(/'[^']*'|\([^()]*\)/g, "");
  return items.split(",").map((item) => /\w+/.exec(item)?.[0] ?? "");
}

function rowOf(columns: string[], cell: Cell): Row {
  return Object.fromEntries(cell.values().map((value, position) => [columns[position] ?? "", value]));
}
