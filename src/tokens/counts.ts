import type { DraftThread } from "../model/draft";
import type { TextShape } from "../model/text-shape";
import type { RecordPlace, Source } from "../model/transcript";
import { traitsOf, type ModelTraits } from "./models";

export interface PdfFacts {
  pages: number;
  sampledPages: number;
  sampledText: TextShape;
}

/** What is known of blocks beyond their drafts. */
export class Counts {
  /** The tokens of a block's text. Null if it could not be read. */
  readonly o200k = new BySource<number | null>();
  /** In step with a block's media. */
  readonly pdfs = new BySource<Array<PdfFacts | null>>();
  /** Raised by whoever counts a block that may already have a size. */
  revision = 0;
  private readonly wholes = new Map<string, BySource<number>>();

  /** Whole sizes, framing included, as the provider counted them for this model's tokenizer. */
  wholeFor({ vocabulary }: ModelTraits): BySource<number> {
    const sizes = this.wholes.get(vocabulary) ?? new BySource();
    this.wholes.set(vocabulary, sizes);
    return sizes;
  }
}

/** Goes by a block's place in the file, since drafts may be rebuilt. */
class BySource<T> {
  private readonly byRecord = new Map<number, T[]>();

  get({ record, piece }: Source): T | undefined {
    return this.byRecord.size > 0 ? this.byRecord.get(keyOf(record))?.[piece] : undefined;
  }

  set({ record, piece }: Source, value: T): void {
    const values = this.byRecord.get(keyOf(record)) ?? [];
    values[piece] = value;
    this.byRecord.set(keyOf(record), values);
  }
}

/** No file is larger than 8 GB. */
function keyOf({ file, start }: RecordPlace): number {
  return file * 2 ** 33 + start;
}

/** The model in force at a turn, from 1. A turn that names none, or lies past the end, has the one before. */
export function modelsByTurn({ turns, assumedModel }: DraftThread): (turn: number) => ModelTraits {
  const first = traitsOf(turns.find(({ model }) => model)?.model ?? assumedModel);
  let last = first;
  const models = turns.map(({ model }) => (last = model === null ? last : traitsOf(model)));
  return (turn) => models[turn - 1] ?? last;
}
