import type { DraftThread } from "../model/draft";
import type { Piece } from "../model/piece";
import type { Recorded } from "../model/transcript";
import type { PlacedPiece } from "./builder/thread-builder";
import type { JsonObject } from "./json";
import type { OwnFolder } from "./own-folder";

export interface Format {
  id: string;
  /** How the list of supported formats names it. */
  description: string;
  /** Whether this record shows the file to be of this format. Not every record has to. */
  recognises(record: JsonObject): boolean;
  /** A format with the same importer, which may have taken the file before a record showed it to be this one. */
  refines?: Format;
  /** The record's pieces, in the order that the importer places them. Payloads are read again through this. */
  pieces(record: JsonObject): Piece[];
  createImporter(): Importer;
  /** For a document that may be too long to parse at once: the list to divide it by, and a test of it with no items. */
  longList?: { key: string; isIn(document: JsonObject): boolean };
  /** Other files that belong to the transcript at `path`, given its first recognised record. */
  sideFiles?(path: string, first: JsonObject, folder: OwnFolder): Promise<SideFile[]>;
  /** If this record shows the file to be a side file, opened alone: what it is, and which file to open. */
  explainSideFile?(record: JsonObject): string | undefined;
  /** For a format that one program writes: how a list of runs names it, and what a record tells that list. */
  listing?: { agent: string; facts(record: JsonObject): RunFacts };
}

/** Of each, the first that a file's records give holds. */
export interface RunFacts {
  title?: string | undefined;
  /** Stands in if no record has a title. */
  lesserTitle?: string | undefined;
  /** The folder that the agent was started in. */
  cwd?: string | undefined;
  id?: string | undefined;
  /** The `id` of the run whose subagent this is. */
  parentId?: string | undefined;
}

export interface SideFile {
  /** The thread that the file holds, or which side file it is. */
  id: string;
  path: string;
  title: string | null;
}

export interface Importer {
  read(record: JsonObject, context: RecordContext): void;
  /** The threads so far, the main one first. More records may follow. */
  threads(): DraftThread[];
  readonly recorded?: Recorded;
}

export interface RecordContext {
  /** Set when the record comes from one. */
  sideFile: SideFile | null;
  /** Which of the file's arrays holds the record. */
  list: number;
  /** The record is a part of a long document, and the next record is its next part. */
  goesOn?: boolean | undefined;
  /** Gives the record's next piece its source. Call it for every piece, in order. */
  place: (piece: Piece) => PlacedPiece;
  warn(message: string): void;
  /** Reports a kind of record that the importer does not know. */
  skipUnknown(type: string): void;
}

/** For a record that is not of the format at all. One that states a type is named by it. */
export function skipForeign({ type }: JsonObject, context: RecordContext, otherwise: string): void {
  if (typeof type === "string") context.skipUnknown(type);
  else context.warn(otherwise);
}

const CONTENT_KEY = /^(role|messages?|content|text|output|prompt|summary|instructions|attachment|rendered)$/;

/** Whether a record of an unknown type holds something that may have reached the model. Bookkeeping does not. */
export function mayHoldContext(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) => (CONTENT_KEY.test(key) && Boolean(inner)) || mayHoldContext(inner),
  );
}
