import type { RecordSplitter } from "../importers/record-splitter";
import { TranscriptReader } from "../importers/transcript-reader";
import { InputError, UnfinishedInputError } from "../model/input-error";
import { Counts } from "../tokens/counts";
import { sizeThread, threadSizers } from "../tokens/size-thread";
import { SecondPass } from "./second-pass";
import { loadedFrom, type LoadedTranscript } from "./loaded";
import { Payloads } from "./payloads";
import { Tail, type Change } from "../io/tail";

export type { LoadedTranscript };

/** One reading of a transcript and its side files, from their start. Opening a file and following it both use it. */
export class Reading {
  private readonly reader: TranscriptReader;
  private readonly own: Tail;
  private readonly counts = new Counts();
  private readonly secondPass = new SecondPass(this.counts);
  private size: ReturnType<typeof threadSizers> | undefined;
  private hasEnded = false;
  /** The splitter is null for a file that could not be read. */
  private readonly sides = new Map<string, { tail: Tail; splitter: RecordSplitter | null }>();

  constructor(private readonly path: string) {
    this.reader = new TranscriptReader(path);
    this.own = new Tail(path);
  }

  /** After "rewritten", or an error, this reading is of no more use. */
  async catchUp(options: {
    findSideFiles: boolean;
    onProgress?: (fraction: number) => void;
  }): Promise<Change> {
    const changes = [
      await this.own.catchUp((chunk, fileSize) => {
        this.reader.write(chunk, fileSize);
        options.onProgress?.(this.own.size / fileSize);
      }),
    ];
    for (const file of options.findSideFiles ? await this.reader.findSideFiles() : []) {
      if (!this.sides.has(file.path))
        this.sides.set(file.path, { tail: new Tail(file.path), splitter: this.reader.openSideFile(file) });
    }
    for (const side of this.sides.values()) {
      const { tail, splitter } = side;
      if (!splitter) continue;
      try {
        changes.push(await tail.catchUp((chunk) => splitter.write(chunk)));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.reader.warn(error.message);
        side.splitter = null;
      }
    }
    return changes.find((change) => change === "rewritten") ?? (changes.includes("grown") ? "grown" : "none");
  }

  /** Nothing more will be written, so a half-written record is a broken one. */
  end(): void {
    this.hasEnded = true;
    this.reader.end();
    for (const { splitter } of this.sides.values()) splitter?.end();
  }

  /**
   * A thread, turn or block that has not changed since the last snapshot is the same object, and one that has is a new
   * one. Throws an InputError while the file is no transcript.
   */
  async snapshot(): Promise<LoadedTranscript> {
    const draft = this.reader.draft();
    if (draft.threads.length === 0) throw new UnfinishedInputError(`${this.path} holds no model call.`);
    const files = [this.own, ...Array.from(this.sides.values(), ({ tail }) => tail)];
    const payloads = new Payloads(draft.format, files);
    await this.secondPass.countNew(draft.threads, payloads);
    this.size ??= this.hasEnded ? undefined : threadSizers(this.counts);
    // A file that is read once needs nothing kept for a next time.
    return loadedFrom(draft, payloads, this.counts, this.size ?? sizeThread, this.reader.isSynthetic);
  }
}
