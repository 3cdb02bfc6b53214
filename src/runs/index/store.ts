// A private folder of bounded size, with one file for each key. Whatever fails here only costs time.
import { hash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { writeWhole } from "../../files/write-whole";

const LIMITS = { bytes: 256 * 2 ** 20, ageMs: 30 * 24 * 3600_000 };
/** What even the smallest file takes of a disk. */
const BLOCK_BYTES = 4096;
/** Pruning looks at every file, so it waits until this share of the limit has been written. */
const SHARE_BETWEEN_PRUNINGS = 1 / 16;

export class Store<Value> {
  private isPrivate = false;
  private bytesSincePruning = Infinity;

  /** A value is given back only to the `build` that stored it. */
  constructor(
    private readonly folder: string,
    private readonly build: string,
    private readonly limits = LIMITS,
  ) {}

  get(key: string): Value | undefined {
    try {
      const { path, name } = this.claim(key);
      const stored: unknown = JSON.parse(gunzipSync(readFileSync(path)).toString());
      // gzip's checksum and the name show that this build wrote these very bytes, so their shape is known.
      return Array.isArray(stored) && stored[0] === name ? (stored[1] as Value) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: Value): void {
    try {
      // The folder may have been deleted meanwhile.
      this.isPrivate = false;
      const { path, name } = this.claim(key);
      const content = gzipSync(JSON.stringify([name, value]), { level: 1 });
      // A damaged entry may be read-only, a folder or a link.
      rmSync(path, { recursive: true, force: true });
      writeWhole({ path, content, mode: 0o600, flush: false });
      this.bytesSincePruning += onDisk(content.length);
      if (this.bytesSincePruning >= this.limits.bytes * SHARE_BETWEEN_PRUNINGS) this.prune();
    } catch {
      // The value is worked out again next time.
    }
  }

  /** Throws unless the folder is there, and is the user's alone. */
  private claim(key: string): { path: string; name: string } {
    if (!this.isPrivate) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const { uid, mode } = statSync(this.folder);
      if (uid !== (process.getuid?.() ?? uid)) throw new Error(`${this.folder} is another user's.`);
      if (mode & 0o077) chmodSync(this.folder, 0o700);
      this.isPrivate = true;
    }
    const name = hash("sha256", JSON.stringify([this.build, key]));
    return { path: join(this.folder, name), name };
  }

  /** Keeps the newest. Entries of other builds and of deleted runs go this way too. */
  private prune(): void {
    this.bytesSincePruning = 0;
    const files = readdirSync(this.folder).flatMap((name) => {
      const path = join(this.folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, size: stats.size, written: stats.mtimeMs }] : [];
    });
    let room = this.limits.bytes * (1 - SHARE_BETWEEN_PRUNINGS);
    for (const { path, size, written } of files.sort((a, b) => b.written - a.written)) {
      room -= onDisk(size);
      if (room < 0 || Date.now() - written > this.limits.ageMs)
        rmSync(path, { recursive: true, force: true });
    }
  }
}

function onDisk(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / BLOCK_BYTES)) * BLOCK_BYTES;
}
