import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { refuseIfMemoryIsShort } from "../importers/limits";
import { openBytes, type Bytes } from "./bytes";

/** How much of the start, and of the end, of what was read is compared to tell an append from a rewrite. */
const SAMPLE_BYTES = 4096;
const SETTLE_MS = 25;

export type Change = "none" | "grown" | "rewritten";

/** Reads a file again and again, each time only what was appended. */
export class Tail {
  private bytes: Bytes | undefined;
  private seen: Stats | undefined;
  private start = Buffer.alloc(0);
  private end = Buffer.alloc(0);
  /** How much has been read. */
  size = 0;

  constructor(readonly path: string) {}

  async slice(start: number, end: number): Promise<Buffer> {
    return (await this.bytes?.slice(start, end)) ?? Buffer.alloc(0);
  }

  /** Hands over nothing if the file was rewritten. Throws an InputError if it cannot be read. */
  async catchUp(consume: (chunk: Uint8Array, fileSize: number) => void): Promise<Change> {
    const [before, now] = [this.seen, await this.settledStat()];
    const isSameFile = before !== undefined && before.ino === now?.ino;
    if (isSameFile && before.size === now.size && before.mtimeMs === now.mtimeMs) return "none";
    const bytes = await openBytes(this.path);
    if (this.size > 0 && (!isSameFile || now.size <= before.size || !(await this.isStartOf(bytes))))
      return "rewritten";

    [this.bytes, this.seen] = [bytes, now];
    for await (const chunk of bytes.chunks(this.size)) {
      if (this.size < SAMPLE_BYTES)
        this.start = Buffer.concat([this.start, chunk.subarray(0, SAMPLE_BYTES - this.start.length)]);
      this.end = Buffer.concat([this.end, chunk.subarray(-SAMPLE_BYTES)]).subarray(-SAMPLE_BYTES);
      this.size += chunk.length;
      refuseIfMemoryIsShort();
      consume(chunk, bytes.size);
    }
    return "grown";
  }

  private async settledStat(): Promise<Stats | undefined> {
    const stats = await stat(this.path).catch(() => undefined);
    if (!stats || stats.size !== this.seen?.size || stats.mtimeMs === this.seen.mtimeMs) return stats;
    // An append sets the time a moment before the size, which would look like a rewrite.
    await setTimeout(SETTLE_MS);
    return stat(this.path).catch(() => undefined);
  }

  private async isStartOf(bytes: Bytes): Promise<boolean> {
    const holds = async (sample: Buffer, at: number): Promise<boolean> =>
      sample.equals(await bytes.slice(at, at + sample.length));
    return (await holds(this.start, 0)) && holds(this.end, this.size - this.end.length);
  }
}
