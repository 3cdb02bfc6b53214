// The pages of a SQLite database as of its last commit, read without a lock. See sqlite.org/fileformat.html.
import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { InputError } from "../../model/input-error";

const MAX_LOG_BYTES = 512 * 2 ** 20;
const [LOG_HEADER, FRAME_HEADER] = [32, 24];
const UTF_8 = 1;

export class Pages {
  readonly size: number;
  /** A page's size without the bytes that an extension has reserved. */
  readonly usable: number;
  readonly count: number;
  private readonly file: number;
  private readonly modified: number;
  private readonly logged: Map<number, Buffer>;

  constructor(path: string) {
    this.modified = statSync(path).mtimeMs;
    this.logged = committedPages(`${path}-wal`);
    this.file = openSync(path, "r");
    const header = this.logged.get(1) ?? Buffer.alloc(100);
    if (!this.logged.has(1)) readSync(this.file, header);
    this.size = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
    this.usable = this.size - header.readUInt8(20);
    this.count = fstatSync(this.file).size / this.size + this.logged.size;
    const isSqlite = header.toString("latin1", 0, 16) === "SQLite format 3\0" && this.usable >= 480;
    if (isSqlite && header.readUInt32BE(56) <= UTF_8) return;
    this.close();
    throw new InputError(`${path} is not a SQLite database in UTF-8.`);
  }

  /** Counted from 1. */
  read(number: number): Buffer {
    const logged = this.logged.get(number);
    if (logged) return logged;
    const page = Buffer.allocUnsafe(this.size);
    if (number < 1 || readSync(this.file, page, 0, this.size, (number - 1) * this.size) < this.size)
      throw new InputError("The database is damaged.");
    return page;
  }

  /** False once a writer has moved pages into the file, so that those read so far may not fit together. */
  get areCurrent(): boolean {
    return fstatSync(this.file).mtimeMs === this.modified;
  }

  close(): void {
    closeSync(this.file);
  }
}

/** The latest copy of each page in the write-ahead log. It ends at the first frame whose checksum is wrong. */
function committedPages(path: string): Map<number, Buffer> {
  const pages = new Map<number, Buffer>();
  const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (bytes < LOG_HEADER) return pages;
  if (bytes > MAX_LOG_BYTES) throw new InputError(`${path} is over the limit of 512 MB.`);
  const log = readFileSync(path);
  const view = new DataView(log.buffer, log.byteOffset, log.length);
  const isLittleEndian = log.readUInt8(3) % 2 === 0;
  let [first, second] = [0, 0];
  const addToChecksum = (start: number, end: number): void => {
    for (let at = start; at < end; at += 8) {
      first = (first + view.getUint32(at, isLittleEndian) + second) >>> 0;
      second = (second + view.getUint32(at + 4, isLittleEndian) + first) >>> 0;
    }
  };
  addToChecksum(0, 24);
  const frame = FRAME_HEADER + log.readUInt32BE(8);
  const pending: Array<[number, Buffer]> = [];
  for (let at = LOG_HEADER; at + frame <= log.length; at += frame) {
    addToChecksum(at, at + 8);
    addToChecksum(at + FRAME_HEADER, at + frame);
    if (first !== log.readUInt32BE(at + 16) || second !== log.readUInt32BE(at + 20)) break;
    pending.push([log.readUInt32BE(at), log.subarray(at + FRAME_HEADER, at + frame)]);
    const isCommit = log.readUInt32BE(at + 4) !== 0;
    if (isCommit) for (const [number, page] of pending.splice(0)) pages.set(number, page);
  }
  return pages;
}
