import { isSetup } from "../analysis/composition";
import type { Block, Thread } from "../model/transcript";
import { ThreadEdit } from "./thread-edit";

/** Real compactions left about 19,000 tokens above the first prompt. The rest allows for files that are read again. */
export const LEFT_BY_COMPACTION = 30_000;
/** The part of that which the model has to write. */
const SUMMARY_TOKENS = 5000;
/** A compaction must spare this many times the prompt that it reads, for it also costs the user's time. */
const LEAST_RETURN = 5;

/**
 * A coding agent's own command, given before a user's message once the prompt is past the threshold, where enough of
 * the run was still to come. What the first prompt held stays.
 */
export function compactAtMessages(thread: Thread, threshold: number): Thread {
  const edit = new ThreadEdit(thread);
  let history: Block[] = [];
  for (const { entered, hasLosses } of edit.prompts()) {
    if (hasLosses) history = history.filter(edit.holds);
    const message = entered.find(({ kind, originId }) => kind === "user" && originId === undefined);
    if (message && edit.total > threshold) history = compacted(edit, history, message);
    for (const block of entered) if (block.firstTurn > 1 && !isSetup(block)) history.push(block);
  }
  return edit.result();
}

function compacted(edit: ThreadEdit, history: Block[], { firstTurn: turn, source }: Block): Block[] {
  const lastTurn = history.reduce((last, block) => Math.max(last, block.lastTurn), 0);
  const toBeCarried = history.reduce((sum, block) => sum + block.tokens * (block.lastTurn - turn + 1), 0);
  const replacedTokens = edit.total;
  if (toBeCarried - LEFT_BY_COMPACTION * (lastTurn - turn + 1) < LEAST_RETURN * replacedTokens)
    return history;
  for (const block of history) edit.remove(block);
  const summary = { type: "summary", replacedTokens, writtenTokens: SUMMARY_TOKENS } as const;
  return [
    edit.add({
      kind: "summary",
      label: "",
      preview: "",
      source,
      lastTurn,
      tokens: LEFT_BY_COMPACTION,
      edit: summary,
    }),
  ];
}
