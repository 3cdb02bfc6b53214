import type { DraftBlock, DraftThread } from "../model/draft";
import { InputError } from "../model/input-error";
import type { Piece } from "../model/piece";
import { modelsByTurn, type Counts } from "../tokens/counts";
import { countO200k } from "../tokens/o200k";
import type { Payloads } from "./payloads";
import { readPdf } from "./pdf";

/** Past these, in one transcript, usage and estimates stand. */
export const LIMITS = { characters: 10_000_000, pdfPages: 1000 };
/** Reading a block again takes about as long as counting this much, however short the block is. */
const LEAST_CHARACTERS = 500;
/** A PDF that could not be read may have taken long to find so. */
const UNREAD_PDF_PAGES = 50;

/** Reads again the blocks that a tokenizer or a PDF reader can size, each only once. */
export class SecondPass {
  private readonly left: typeof LIMITS;

  constructor(
    private readonly counts: Counts,
    limits = LIMITS,
  ) {
    this.left = { ...limits };
  }

  async countNew(threads: readonly DraftThread[], payloads: Pick<Payloads, "piece">): Promise<void> {
    for (const thread of threads) {
      const modelAt = modelsByTurn(thread);
      // Blocks that another model held first are counted too, since a change of model keeps them.
      const lastO200kTurn = [...thread.turns.keys(), thread.turns.length].findLast(
        (position) => modelAt(position + 1).tokenizer === "o200k",
      );
      for (const block of thread.blocks) {
        const usesO200k = lastO200kTurn !== undefined && block.firstTurn <= lastO200kTurn + 1;
        if (usesO200k && this.hasTextToCount(block)) await this.countText(block, payloads);
        if (this.hasPdfsToRead(block)) await this.readPdfs(block, payloads);
      }
    }
  }

  private hasTextToCount({ kind, visibility, shape, source }: DraftBlock): boolean {
    if (kind === "thinking" || visibility === "hidden") return false;
    const fits = Math.max(shape.length, LEAST_CHARACTERS) <= this.left.characters;
    return fits && this.counts.o200k.get(source) === undefined;
  }

  private hasPdfsToRead({ media, source }: DraftBlock): boolean {
    const hasDocument = media.some(({ type }) => type === "document");
    return hasDocument && this.left.pdfPages > 0 && this.counts.pdfs.get(source) === undefined;
  }

  private async countText(block: DraftBlock, payloads: Pick<Payloads, "piece">): Promise<void> {
    this.left.characters -= Math.max(block.shape.length, LEAST_CHARACTERS);
    const piece = await readAgain(block, payloads);
    const isSame = piece?.text.length === block.shape.length;
    this.counts.o200k.set(block.source, isSame ? await countO200k(piece.text) : null);
  }

  private async readPdfs(block: DraftBlock, payloads: Pick<Payloads, "piece">): Promise<void> {
    const pdfs = [];
    for (const item of (await readAgain(block, payloads))?.media ?? []) {
      const data = item.type === "document" && this.left.pdfPages > 0 ? item.data : undefined;
      const pdf = data ? await readPdf(data) : null;
      if (data) this.left.pdfPages -= pdf?.sampledPages ?? UNREAD_PDF_PAGES;
      pdfs.push(pdf);
    }
    this.counts.pdfs.set(block.source, pdfs);
  }
}

/** Undefined if the file changed meanwhile. The block then keeps its estimate. */
async function readAgain(block: DraftBlock, payloads: Pick<Payloads, "piece">): Promise<Piece | undefined> {
  try {
    return await payloads.piece(block);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
