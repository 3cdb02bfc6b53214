// Gives the blocks of a replayed prompt their content.
import { composeTurns, isSetup, turnContents } from "../analysis/composition";
import type { LoadedTranscript } from "../reading/transcript";
import type { Piece } from "../model/piece";
import type { Block, Thread } from "../model/transcript";
import type { Entry } from "../requests/entries";
import { editBlocks } from "../simulate/simulate";
import type { Strategy } from "../simulate/strategy";
import { firstPage } from "./first-page";

export const CLEARED_RESULT = "[This tool result was cleared to save context.]";

export interface ReplayedPrompt {
  /** In the order of the conversation. A summary that the replay added has no text yet. */
  entries: Entry[];
  /** The opening message, and all that such a summary stands for. Empty without one. */
  summarized: Entry[];
  /** The id of the first block that the strategy changed or removed, or Infinity. */
  firstEdit: number;
  total: number;
}

const placeOf = ({ originId, id }: Block): number => originId ?? id;
export const isNewSummary = ({ edit }: Block): boolean => edit?.type === "summary";

export async function replayPrompt(
  loaded: LoadedTranscript,
  thread: Thread,
  turn: number,
  strategy: Strategy,
): Promise<ReplayedPrompt> {
  const { page, keepLast, summarize } = strategy;
  const heldUnder = (part: Strategy): Block[] => turnContents(editBlocks(thread, part), turn).held;
  const lacking = (all: Block[], kept: Block[]): Block[] => {
    const ids = new Set(kept.map(({ id }) => id));
    return all.filter(({ id }) => !ids.has(id));
  };

  async function entriesOf(blocks: Block[]): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const block of blocks.toSorted((a, b) => placeOf(a) - placeOf(b))) {
      const origin = thread.blocks[placeOf(block)] ?? block;
      const piece = await loaded.piece(thread.id, block.edit?.type === "cleared" ? origin.id : block.id);
      entries.push({ block, origin, piece: editedPiece(piece, block, page?.tokens) });
    }
    return withRemindersInResults(entries);
  }

  const replayed = editBlocks(thread, strategy);
  const { held } = turnContents(replayed, turn);
  const entries = await entriesOf(held.filter((block) => !isNewSummary(block)));
  const untouched = held.filter(({ edit }) => !edit);
  const prompt = {
    entries,
    summarized: [],
    firstEdit: firstPlace(lacking(turnContents(thread, turn).held, untouched)),
    total: composeTurns(replayed)[turn - 1]?.total ?? 0,
  };
  const summary = held.find(isNewSummary);
  if (!summary) return prompt;

  const before = heldUnder({ page, keepLast }).filter((block) => !isSetup(block));
  const replaced = lacking(before, heldUnder({ page, keepLast, summarize }));
  const start = firstPlace(replaced);
  const position = entries.findLastIndex(({ origin }) => origin.id < start) + 1;
  entries.splice(position, 0, { block: summary, origin: summary, piece: { kind: "summary", text: "" } });
  const opening = before.filter((block) => placeOf(block) < start);
  return { ...prompt, summarized: await entriesOf([...opening, ...replaced]) };
}

function firstPlace(blocks: Block[]): number {
  return blocks.reduce((first, block) => Math.min(first, placeOf(block)), Infinity);
}

function editedPiece(piece: Piece, block: Block, pageTokens = Infinity): Piece {
  if (!block.edit) return piece;
  if (block.kind === "toolCalls") return { ...piece, text: "{}" };
  const text = block.edit.type === "paged" ? firstPage(piece.text, block, pageTokens) : CLEARED_RESULT;
  return { ...piece, text, native: undefined, media: [], visibility: "whole" };
}

/** A tool can write a reminder's tags too, so one that came inside a result must not become the user's text. */
function withRemindersInResults(entries: Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (!entry.piece.endsResult) joined.push(entry);
    else if (last?.block.kind === "toolResults") {
      last.piece = { ...last.piece, text: `${last.piece.text}\n${entry.piece.text}` };
      last.block = { ...last.block, tokens: last.block.tokens + entry.block.tokens };
    } else joined.push({ ...entry, piece: { ...entry.piece, text: "" } });
  }
  return joined;
}
