import { isAscii } from "node:buffer";
import type { RecordPlace } from "../model/transcript";
import { isObject, MAX_NESTING, parseJson, type JsonObject } from "./json";
import { MAX_RECORD_BYTES } from "./limits";
import { findLongList, type LongList } from "./long-list";
import { syntaxFault } from "./syntax-fault";

/** A longer document is read in parts, if its format allows. */
const [MAX_WHOLE_BYTES, PART_BYTES] = [32 * 2 ** 20, 2 ** 20];
/** Parsed, a value takes many times its two or three bytes. */
const MAX_RECORD_VALUES = 10_000_000;
/** Broken records may make us read the file this many times over. */
const MAX_RESCANS = 4;

export interface RawRecord extends Omit<RecordPlace, "file"> {
  value: JsonObject;
  /** The next record is the next part of the same document. */
  goesOn?: boolean;
  /** Which of the file's arrays holds it, counted from 1; 0 before any. */
  list: number;
}

export interface RecordSink {
  record(record: RawRecord): void;
  problem(message: string, line: number): void;
}

const [TAB, LF, CR, SPACE, QUOTE, COMMA, COLON] = [0x09, 0x0a, 0x0d, 0x20, 0x22, 0x2c, 0x3a];
const [OPEN_BRACKET, BACKSLASH, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [0x5b, 0x5c, 0x5d, 0x7b, 0x7d];
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
const CUT_OFF = "The record is cut off: the file ends in the middle of it.";
const NOT_JSON = "The record is not valid JSON.";

/** A record whose end has not been found yet. */
interface OpenRecord {
  start: number;
  line: number;
  depth: number;
  values: number;
  inString: boolean;
  escaped: boolean;
  lastSymbol: number;
  /** Set once it is too long to be read whole; null if it has to be. `start` is then that of the present part. */
  parts: Parts | null | undefined;
}

interface Parts extends LongList {
  within: NonNullable<RecordPlace["within"]>;
  isInList: boolean;
}

/**
 * Finds the JSON objects in a stream of bytes, however they are laid out: one a line, several on a line,
 * pretty-printed, or as the elements of an array. A broken one costs only itself.
 */
export class RecordSplitter {
  private storage = Buffer.alloc(0);
  /** The bytes not yet done with; `offset` is the position of the first in the file. */
  private bytes = this.storage;
  private offset = 0;
  private position = 0;
  private line = 1;
  private indent = 0;
  private atLineStart = true;
  private skippingLine = false;
  private open: OpenRecord | null = null;
  /** After a broken record: its indentation. Deeper lines are the rest of it. */
  private brokenIndent: number | null = null;
  private lists = 0;
  private openLists = 0;
  private rescannedBytes = 0;

  constructor(private readonly sink: RecordSink) {}

  write(chunk: Uint8Array): void {
    this.append(chunk);
    this.advance();
  }

  /** What would be wrong if the file ended here. */
  get unfinished(): { message: string; line: number } | null {
    if (this.open) return { message: CUT_OFF, line: this.open.line };
    return this.openLists > 0
      ? { message: "The file is cut off: its array is never closed.", line: this.line }
      : null;
  }

  end(): void {
    const unclosedArray = this.open ? null : this.unfinished;
    while (this.open) {
      this.abandon(this.open, CUT_OFF);
      this.advance();
    }
    if (unclosedArray) this.sink.problem(unclosedArray.message, unclosedArray.line);
    this.openLists = 0;
  }

  private append(chunk: Uint8Array): void {
    const done = this.open?.start ?? this.position;
    const kept = this.bytes.length - done;
    const length = kept + chunk.length;
    if (length > this.storage.length) this.storage = Buffer.allocUnsafeSlow(2 * length);
    if (done > 0 || this.storage.buffer !== this.bytes.buffer) this.bytes.copy(this.storage, 0, done);
    this.storage.set(chunk, kept);
    this.bytes = this.storage.subarray(0, length);
    this.offset += done;
    this.position -= done;
    if (this.open) this.open.start = 0;
  }

  private advance(): void {
    while (this.position < this.bytes.length) {
      if (this.open) this.scanRecord(this.open);
      else if (this.skippingLine) this.skipLine();
      else this.readBetweenRecords(this.bytes.readUInt8(this.position));
    }
  }

  private skipLine(): void {
    const lineEnd = this.bytes.indexOf(LF, this.position);
    this.skippingLine = lineEnd < 0;
    this.position = lineEnd < 0 ? this.bytes.length : lineEnd;
  }

  private readBetweenRecords(byte: number): void {
    if (byte === LF) {
      this.line++;
      this.indent = 0;
      this.atLineStart = true;
    } else if (byte === SPACE || byte === TAB) {
      if (this.atLineStart) this.indent++;
    } else if (byte !== CR && !BYTE_ORDER_MARK.includes(byte)) {
      this.readSymbol(byte);
      this.atLineStart = false;
      return;
    }
    this.position++;
  }

  private readSymbol(byte: number): void {
    const { brokenIndent, indent } = this;
    if (brokenIndent !== null && (indent > brokenIndent || byte === CLOSE_BRACE)) {
      this.skippingLine = true;
      return;
    }
    this.brokenIndent = null;

    if (byte === OPEN_BRACE) {
      if (this.atLineStart && this.readWholeLine()) return;
      const { position: start, line } = this;
      this.open = {
        start,
        line,
        depth: 0,
        values: 0,
        inString: false,
        escaped: false,
        lastSymbol: COMMA,
        parts: undefined,
      };
      return;
    }
    if (byte === OPEN_BRACKET) {
      this.lists++;
      this.openLists++;
    } else if (byte === CLOSE_BRACKET) {
      this.openLists = Math.max(0, this.openLists - 1);
    } else if (byte !== COMMA) {
      // A log line such as "[info] …" opens no array.
      if (!this.atLineStart) this.openLists = 0;
      this.sink.problem("The line is not a JSON object.", this.line);
      this.skippingLine = true;
    }
    this.position++;
  }

  /** The usual case, one record a line, needs no scan. */
  private readWholeLine(): boolean {
    let end = this.bytes.indexOf(LF, this.position);
    if (this.bytes[end - 1] === CR) end--;
    if (this.bytes[end - 1] !== CLOSE_BRACE || !this.emit(this.position, end, this.line)) return false;
    this.position = end;
    return true;
  }

  private scanRecord(record: OpenRecord): void {
    const { bytes } = this;
    const { parts } = record;
    while (this.position < bytes.length) {
      if (record.inString) {
        if (!this.skipString(record)) return this.abandon(record, NOT_JSON);
        continue;
      }
      const byte = bytes[this.position++] ?? 0;
      if (parts && byte > SPACE) this.divide(record, parts, byte);
      if (byte === LF) this.line++;
      else if (byte === QUOTE) record.inString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        // No value can start here, so this is the next record and the open one was cut short.
        if (![COMMA, COLON, OPEN_BRACKET].includes(record.lastSymbol)) return this.abandon(record, NOT_JSON);
        if (++record.depth > MAX_NESTING) {
          return this.abandon(record, `The record is nested more than ${MAX_NESTING} levels deep.`);
        }
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --record.depth === 0) {
        return this.close(record);
      } else if (byte === COMMA && ++record.values > MAX_RECORD_VALUES) {
        return this.abandon(record, `The record has more than ${MAX_RECORD_VALUES / 1e6} million values.`);
      }
      if (byte > SPACE) record.lastSymbol = byte;
    }
    const length = this.position - record.start;
    if (length > MAX_WHOLE_BYTES && parts === undefined) this.startParts(record);
    else if (length > MAX_RECORD_BYTES)
      this.abandon(record, `The record is larger than the limit of ${MAX_RECORD_BYTES / 2 ** 20} MB.`);
  }

  /** Goes to the end of the string or of the bytes. False if a line ends first. */
  private skipString(record: OpenRecord): boolean {
    const { bytes } = this;
    let [at, escaped, byte] = [this.position, record.escaped, 0];
    while (at < bytes.length) {
      byte = bytes[at++] ?? 0;
      if (byte === LF) break;
      if (byte === QUOTE && !escaped) {
        record.inString = false;
        break;
      }
      escaped = byte === BACKSLASH && !escaped;
    }
    [this.position, record.escaped] = [at, escaped];
    return byte !== LF;
  }

  /** Scans the document again, from the first item of its long list. */
  private startParts(record: OpenRecord): void {
    const list = findLongList(this.bytes.subarray(record.start));
    record.parts = null;
    if (!list) return;
    const { opening, closing } = list;
    const start = this.offset + record.start;
    const parts = { ...list, isInList: true, within: { start, end: start + opening.length, closing } };
    this.position = record.start += opening.length;
    this.line = record.line += opening.filter((byte) => byte === LF).length;
    Object.assign(record, {
      parts,
      depth: closing.length,
      values: 0,
      inString: false,
      escaped: false,
      lastSymbol: OPEN_BRACKET,
    });
  }

  /** Ends a part, or begins another list, at the symbol just read. */
  private divide(record: OpenRecord, parts: Parts, symbol: number): void {
    const { position } = this;
    if (parts.isInList) {
      const isFull = symbol === COMMA && position - record.start > PART_BYTES;
      if (record.depth !== parts.closing.length || !(isFull || symbol === CLOSE_BRACKET)) return;
      this.emitPart(record, parts, position - 1, true);
      parts.isInList = isFull;
    } else {
      if (symbol !== OPEN_BRACKET || record.depth + 1 !== parts.closing.length) return;
      parts.isInList = parts.key.equals(this.bytes.subarray(position - parts.key.length, position));
    }
    [record.start, record.line, record.values] = [position, this.line, 0];
  }

  private emitPart(
    { start, line }: OpenRecord,
    { opening, within }: Parts,
    end: number,
    goesOn: boolean,
  ): void {
    const text = opening.toString() + this.textOf(start, end) + within.closing;
    const [value, list] = [parseJson(text), this.lists];
    if (!isObject(value))
      return this.sink.problem("Some items of the document are not valid JSON, and are skipped.", line);
    this.sink.record({
      value,
      line,
      start: this.offset + start,
      end: this.offset + end,
      list,
      within,
      goesOn,
    });
  }

  private close(record: OpenRecord): void {
    this.open = null;
    if (record.parts) return this.emitPart(record, record.parts, record.start, false);
    if (this.emit(record.start, this.position, record.line)) return;
    const fault = syntaxFault(this.bytes.toString("utf8", record.start, this.position), record.line);
    const message = `The record is not valid JSON: ${fault}.`;
    if (this.line === record.line) this.sink.problem(message, record.line);
    else this.abandon(record, message);
  }

  /** Goes back to the record's second line, since the scan may have run into the records after it. */
  private abandon(record: OpenRecord, message: string): void {
    this.sink.problem(message, record.line);
    if (record.parts) this.emitPart(record, record.parts, record.start, false);
    this.open = null;
    this.rescannedBytes += this.position - record.start;
    if (this.rescannedBytes <= MAX_RESCANS * (this.offset + this.position)) {
      this.position = record.start;
      this.line = record.line;
    } else if (record.inString) this.position--;
    this.skippingLine = true;
    this.brokenIndent = this.indent;
  }

  private textOf(start: number, end: number): string {
    const bytes = this.bytes.subarray(start, end);
    // Most records are all ASCII, which needs no decoding.
    return bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  }

  private emit(start: number, end: number, line: number): boolean {
    const value = parseJson(this.textOf(start, end));
    if (!isObject(value)) return false;
    this.sink.record({ value, line, start: this.offset + start, end: this.offset + end, list: this.lists });
    return true;
  }
}
