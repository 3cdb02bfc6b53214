import type { Format } from "../importers/format";
import { asObject, parseJson } from "../importers/json";
import { InputError } from "../model/input-error";
import { payloadOf, previewOf, type Piece } from "../model/piece";
import { searchPattern } from "../model/text-search";
import type { Block, RecordPlace, Thread } from "../model/transcript";
import type { Bytes } from "../io/bytes";

/** Reads the text of blocks from the file again, since the model keeps only previews. */
export class Payloads {
  /** Blocks are mostly asked for in order, and one record can hold thousands. */
  private last: { record: RecordPlace; pieces: Promise<Piece[]> } | undefined;

  constructor(
    private readonly format: Format,
    private readonly files: Array<Pick<Bytes, "slice">>,
  ) {}

  async read(block: Block): Promise<string> {
    return payloadOf(await this.piece(block));
  }

  async piece({ source, preview }: Pick<Block, "source" | "preview">): Promise<Piece> {
    if (this.last?.record !== source.record)
      this.last = { record: source.record, pieces: this.piecesAt(source.record) };
    const piece = (await this.last.pieces)[source.piece];
    if (!piece || previewOf(payloadOf(piece)) !== preview) {
      throw new InputError("The transcript has changed since it was opened. Open it again.");
    }
    return piece;
  }

  /** The ids of the results whose tool name, arguments or payload hold the query, in any case. */
  async search({ blocks }: Thread, query: string): Promise<number[]> {
    const pattern = searchPattern(query);
    const holds = (text: string): boolean => text.search(pattern) >= 0;
    // In order, since going to and fro between two large records would parse each again and again.
    const callIds = new Set(blocks.map(({ result }) => result?.callBlockId));
    const matching = new Set<number | null>();
    for (const block of blocks) {
      const { id, label, result } = block;
      if (!result && !callIds.has(id)) continue;
      const isKnown = result && (holds(label) || matching.has(result.callBlockId));
      if (isKnown || holds(await this.read(block))) matching.add(id);
    }
    return blocks.filter(({ id, result }) => result && matching.has(id)).map(({ id }) => id);
  }

  private async piecesAt(record: RecordPlace): Promise<Piece[]> {
    const { file, within } = record;
    const textAt = async ({ start, end }: Pick<RecordPlace, "start" | "end">): Promise<string> =>
      (await this.files[file]?.slice(start, end).catch(() => ""))?.toString() ?? "";
    const own = await textAt(record);
    return this.format.pieces(
      asObject(parseJson(within ? (await textAt(within)) + own + within.closing : own)),
    );
  }
}
