import { UseFinder } from "../analysis/use";
import type { Thread, Transcript } from "../model/transcript";
import type { LoadedTranscript } from "./loaded";

/** Reads the text of every block again, so only those who show or need the use of results ask for it. */
export async function withUse(loaded: LoadedTranscript): Promise<Transcript> {
  const threads: Thread[] = [];
  for (const thread of loaded.transcript.threads) {
    const finder = new UseFinder(thread);
    for (const block of thread.blocks)
      if (block.originId === undefined) finder.add(block, await loaded.payload(thread.id, block.id));
    threads.push(finder.result());
  }
  return { ...loaded.transcript, threads };
}
