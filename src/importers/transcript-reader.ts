import { basename, dirname } from "node:path";
import type { DraftThread } from "../model/draft";
import { InputError, UnfinishedInputError } from "../model/input-error";
import { previewOf } from "../model/piece";
import type { Recorded, Warning } from "../model/transcript";
import { Coverage } from "./coverage";
import { onImpossibleFigure } from "./figures";
import type { Format, Importer, RecordContext, SideFile } from "./format";
import { FORMATS } from "./formats";
import type { JsonObject } from "./json";
import {
  MAX_DOCUMENT_BYTES,
  MAX_NAME_LENGTH,
  MAX_UNRECOGNISED,
  refuseIfMemoryIsShort,
  refuseIfTooLarge,
} from "./limits";
import { OwnFolder } from "./own-folder";
import { RecordSplitter, type RawRecord } from "./record-splitter";
import { MAX_TYPE_NAMES, Warnings } from "./warnings";

const MEMORY_CHECK_PIECES = 10_000;

export interface DraftTranscript {
  format: Format;
  files: string[];
  threads: DraftThread[];
  warnings: Warning[];
  recorded: Recorded | undefined;
}

/** Turns the bytes of a transcript into draft threads, as they come. The content decides the format. */
export class TranscriptReader {
  private readonly files: string[];
  private readonly warnings = new Warnings();
  private readonly coverage = new Coverage();
  private readonly splitter: RecordSplitter;
  private readonly folder: OwnFolder;
  private recognised: { format: Format; importer: Importer; first: JsonObject } | null = null;
  private fileSize = 0;
  private waiting: RawRecord[] = [];

  constructor(private readonly path: string) {
    this.files = [path];
    this.folder = new OwnFolder(dirname(path), (message) => this.warn(message));
    this.splitter = new RecordSplitter({
      record: (record) => this.readOwnRecord(record),
      problem: (message, line) => {
        this.warnings.add({ message, line });
        this.coverage.addProblem();
        this.refuseIfHopeless();
      },
    });
  }

  /** A made-up transcript says so in a `synthetic` field, as the example does. */
  get isSynthetic(): boolean {
    return typeof this.recognised?.first.synthetic === "string";
  }

  write(chunk: Uint8Array, fileSize = 0): void {
    this.coverage.addBytes(chunk.length);
    this.fileSize = fileSize;
    this.splitter.write(chunk);
  }

  end(): void {
    this.splitter.end();
  }

  async findSideFiles(): Promise<SideFile[]> {
    return (await this.recognised?.format.sideFiles?.(this.path, this.recognised.first, this.folder)) ?? [];
  }

  /** Write the side file's bytes to what this returns. */
  openSideFile(sideFile: SideFile): RecordSplitter {
    const file = this.files.push(sideFile.path) - 1;
    return new RecordSplitter({
      record: (record) => this.importRecord(record, file, sideFile),
      problem: (message, line) => this.warnAt(message, line, sideFile),
    });
  }

  warn(message: string): void {
    this.warnings.add({ message });
  }

  draft(): DraftTranscript {
    if (!this.recognised) throw this.refusal();
    const { format, importer } = this.recognised;
    const threads = onImpossibleFigure(
      (figure) => this.warnings.addImpossible(figure, undefined),
      () => importer.threads(),
    );
    refuseIfTooLarge(threads);
    const warnings = [...this.coverage.warnings(format.id), ...this.allWarnings()];
    return { format, files: [...this.files], threads, warnings, recorded: importer.recorded };
  }

  private allWarnings(): Warning[] {
    const { unfinished } = this.splitter;
    return [...this.warnings.list(), ...(unfinished ? [unfinished] : [])];
  }

  private readOwnRecord(record: RawRecord): void {
    if (record.within && this.fileSize > MAX_DOCUMENT_BYTES) {
      const limit = `${MAX_DOCUMENT_BYTES / 2 ** 30} GB`;
      throw new InputError(
        `${basename(this.path)} is larger than the limit of ${limit} for one JSON document.`,
      );
    }
    this.waiting.push(record);
    if (!this.recognised) {
      const format = FORMATS.find((candidate) => candidate.recognises(record.value));
      if (!format) return this.refuseIfHopeless();
      this.recognised = { format, importer: format.createImporter(), first: record.value };
    }
    const { format } = this.recognised;
    this.recognised.format =
      FORMATS.find((other) => other.refines === format && other.recognises(record.value)) ?? format;
    for (const waiting of this.waiting) this.importRecord(waiting, 0, null);
    this.waiting = [];
  }

  private importRecord(
    { value, line, start, end, list, within, goesOn }: RawRecord,
    file: number,
    sideFile: SideFile | null,
  ): void {
    const record = within ? { file, line, start, end, within } : { file, line, start, end };
    const ownLine = sideFile ? undefined : line;
    let [pieces, unknownLength, isDoubted] = [0, 0, false];
    const context: RecordContext = {
      sideFile,
      list,
      goesOn,
      place: (piece) => {
        for (const type of piece.unknownTypes ?? []) this.warnings.addUnknownType(`block "${type}"`, ownLine);
        if (piece.unknownTypes?.length) unknownLength += piece.text.length;
        if (piece.label && piece.label.length > MAX_NAME_LENGTH)
          piece = { ...piece, label: `${previewOf(piece.label)}…` };
        if (pieces % MEMORY_CHECK_PIECES === MEMORY_CHECK_PIECES - 1) refuseIfMemoryIsShort();
        return Object.assign({}, piece, { source: { record, piece: pieces++ } });
      },
      warn: (message) => {
        isDoubted = true;
        this.warnAt(message, line, sideFile);
      },
      skipUnknown: (type) => {
        isDoubted = true;
        this.warnings.addUnknownType(`record "${type}"`, ownLine);
      },
    };
    try {
      this.hand(value, context, ownLine);
    } catch (error) {
      // A last resort, for a record that is within the limits and still overflows the stack or a string.
      if (!(error instanceof RangeError)) throw error;
      context.warn("The record is too large or too deep to be read.");
    }
    if (!sideFile) this.coverage.addRecord(record, isDoubted && pieces === 0 ? end - start : unknownLength);
  }

  /** Apart from the closures of `context`, which an importer may keep, so that they do not keep the record. */
  private hand(record: JsonObject, context: RecordContext, line: number | undefined): void {
    onImpossibleFigure(
      (figure) => this.warnings.addImpossible(figure, line),
      () => this.recognised?.importer.read(record, context),
    );
  }

  private warnAt(message: string, line: number, sideFile: SideFile | null): void {
    this.warnings.add(
      sideFile ? { message: `${basename(sideFile.path)}, line ${line}: ${message}` } : { message, line },
    );
  }

  private refuseIfHopeless(): void {
    if (!this.recognised && this.waiting.length + this.warnings.count > MAX_UNRECOGNISED)
      throw this.refusal();
  }

  private refusal(): InputError {
    const first = this.waiting[0]?.value;
    const [explanation] = first ? FORMATS.flatMap((format) => format.explainSideFile?.(first) ?? []) : [];
    if (explanation) return new InputError(`${basename(this.path)} is ${explanation}`);

    const [problem] = this.allWarnings();
    let cause = "It holds no records.";
    if (problem) cause = `Line ${problem.line ?? 1}: ${problem.message}`;
    else if (this.waiting.length > 0) cause = "It is JSON of another kind.";
    const types = new Set(
      this.waiting.flatMap(({ value: { type } }) =>
        typeof type === "string" ? [`"${previewOf(type)}"`] : [],
      ),
    );
    if (types.size > 0)
      cause += ` Its record types show no format: ${[...types].slice(0, MAX_TYPE_NAMES).join(", ")}.`;
    const supported = FORMATS.map(({ description }) => `  - ${description}`).join("\n");
    // Logs open with bookkeeping records, which have a type and show no format.
    const mayBecomeOne = this.warnings.count === 0 && this.waiting.every(({ value }) => "type" in value);
    return new (mayBecomeOne ? UnfinishedInputError : InputError)(
      `${basename(this.path)} is not a transcript that Context Budget can read. ${cause}\nSupported formats:\n${supported}`,
    );
  }
}
