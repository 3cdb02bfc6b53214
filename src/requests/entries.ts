import { turnContents } from "../analysis/composition";
import type { LoadedTranscript } from "../reading/transcript";
import type { Piece } from "../model/piece";
import type { Block, Thread } from "../model/transcript";

/** A block of a prompt, with its content. */
export interface Entry {
  block: Block;
  /** The block's first life, which has its place in the conversation and its link to a call. Mostly `block` itself. */
  origin: Block;
  piece: Piece;
}

/** What a turn's prompt held, in the order of the conversation. */
export async function turnEntries(loaded: LoadedTranscript, thread: Thread, turn: number): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const block of turnContents(thread, turn).held) {
    const origin = thread.blocks[block.originId ?? block.id] ?? block;
    entries.push({ block, origin, piece: await loaded.piece(thread.id, block.id) });
  }
  return entries.sort((a, b) => a.origin.id - b.origin.id);
}
