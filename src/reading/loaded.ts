import type { TranscriptReader } from "../importers/transcript-reader";
import { Warnings } from "../importers/warnings";
import type { DraftThread } from "../model/draft";
import { InputError } from "../model/input-error";
import type { Piece } from "../model/piece";
import type { Block, Thread, Transcript, Warning } from "../model/transcript";
import { modelsByTurn, type Counts } from "../tokens/counts";
import type { Payloads } from "./payloads";

export interface LoadedTranscript {
  transcript: Transcript;
  /** A block's whole text. */
  payload(threadId: string, blockId: number): Promise<string>;
  /** A block as its importer read it. */
  piece(threadId: string, blockId: number): Promise<Piece>;
  /** The ids of the result blocks whose tool name, arguments or payload hold the query. */
  search(threadId: string, query: string): Promise<number[]>;
  /**
   * The transcript with these blocks, by id, at these whole sizes, framing included. The counts also hold in later
   * snapshots of the same reading.
   */
  withCounts(threadId: string, counts: ReadonlyMap<number, number>): Promise<LoadedTranscript>;
}

export function loadedFrom(
  { format, files, threads: drafts, warnings, recorded }: ReturnType<TranscriptReader["draft"]>,
  payloads: Payloads,
  counts: Counts,
  size: (draft: DraftThread, counts: Counts) => Thread,
  isSynthetic: boolean,
): LoadedTranscript {
  const loaded = (threads: Thread[]): LoadedTranscript => {
    const threadOf = (threadId: string): Thread => find(threads, threadId);
    const blockOf = (threadId: string, blockId: number): Block =>
      threadOf(threadId).blocks[blockId] ?? missing(`block ${blockId}`);
    const withCounts = (threadId: string, sizes: ReadonlyMap<number, number>): LoadedTranscript => {
      const draft = find<DraftThread>(drafts, threadId);
      const modelAt = modelsByTurn(draft);
      for (const [blockId, tokens] of sizes) {
        if (!Number.isSafeInteger(tokens) || tokens < 0)
          throw new RangeError(`${tokens} is not a count of tokens.`);
        const { source, firstTurn } = blockOf(threadId, blockId);
        counts.wholeFor(modelAt(firstTurn)).set(source, tokens);
      }
      counts.revision++;
      return loaded(threads.map((thread) => (thread.id === threadId ? size(draft, counts) : thread)));
    };
    return {
      transcript: {
        ...(isSynthetic && { isSynthetic }),
        format: format.id,
        ...recorded,
        files,
        threads,
        warnings: [...warnings, ...cacheWarning(drafts), ...inferenceWarnings(threads)],
      },
      payload: async (threadId, blockId) => payloads.read(blockOf(threadId, blockId)),
      piece: async (threadId, blockId) => payloads.piece(blockOf(threadId, blockId)),
      search: async (threadId, query) => payloads.search(threadOf(threadId), query),
      withCounts: (threadId, sizes) => Promise.resolve().then(() => withCounts(threadId, sizes)),
    };
  };
  return loaded(drafts.map((draft) => size(draft, counts)));
}

function find<T extends { id: string }>(threads: T[], threadId: string): T {
  return threads.find(({ id }) => id === threadId) ?? missing(`thread ${threadId}`);
}

function cacheWarning(drafts: DraftThread[]): Warning[] {
  for (const { id, turns } of drafts) {
    const position = turns.findIndex(
      ({ usage: { input, cacheRead, cacheWrite } }) => input && (cacheRead ?? 0) + (cacheWrite ?? 0) > input,
    );
    if (position < 0) continue;
    const where = `turn ${position + 1} of thread ${id}`;
    return [
      {
        message: `At ${where} the file reports more cached tokens than the prompt has. Costs leave out the excess.`,
      },
    ];
  }
  return [];
}

function inferenceWarnings(threads: Thread[]): Warning[] {
  const warnings = new Warnings();
  for (const warning of threads.flatMap(inferenceWarning)) warnings.add(warning);
  return warnings.list();
}

function inferenceWarning({ id, turns }: Thread): Warning[] {
  const [first, ...later] = turns.filter(({ events }) => events.includes("inferredDrop"));
  if (!first) return [];
  const where = `turn ${first.index}${later.length > 0 ? ` and ${later.length} more` : ""} of thread ${id}`;
  return [
    {
      message: `At ${where} the prompt is smaller than what the file shows. Which old blocks left is inferred.`,
    },
  ];
}

function missing(what: string): never {
  throw new InputError(`The transcript has no ${what}.`);
}
