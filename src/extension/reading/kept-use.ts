// Runs in the worker thread.
import { copyBlock } from "../../model/copies";
import type { Block, Transcript } from "../../model/transcript";
import type { LoadedTranscript } from "../../reading/transcript";
import { withUse } from "../../reading/with-use";

/** Carries the evidence of use over to later states of a growing run, since finding it reads every text again. */
export class KeptUse {
  private found = new Map<string, Block[]>();
  /** A block that has not changed must stay the same object, or a chart would be sent it again. */
  private marked = new WeakMap<Block, Block>();

  async find(loaded: LoadedTranscript): Promise<void> {
    const { threads } = await withUse(loaded);
    this.found = new Map(threads.map(({ id, blocks }) => [id, blocks]));
    this.marked = new WeakMap();
  }

  addTo(transcript: Transcript): Transcript {
    const threads = transcript.threads.map((thread) => {
      const found = this.found.get(thread.id);
      return found
        ? { ...thread, blocks: thread.blocks.map((block) => this.mark(block, found[block.id])) }
        : thread;
    });
    return { ...transcript, threads };
  }

  private mark(block: Block, found: Block | undefined): Block {
    // In a file that was rewritten, the id may be another block's.
    if (!found?.use || found.preview !== block.preview || found.facts?.hash !== block.facts?.hash)
      return block;
    const marked = this.marked.get(block) ?? Object.assign(copyBlock(block), { use: found.use });
    this.marked.set(block, marked);
    return marked;
  }
}
