// Works out the cache and the bill of a replay from those of the run that it replays.
import { promptCount } from "../analysis/composition";
import { windowCharge } from "../analysis/cost";
import { copyTurn } from "../model/copies";
import type { Charge } from "../model/prices";
import type { Block, Thread, Turn } from "../model/transcript";
import { placeOf, PromptLayout } from "./prompt-layout";

/**
 * A replayed prompt reads from the cache as far into the conversation as the real one did, but no further than the
 * first block that has changed since the prompt before. A turn that the replay does not touch stays as it is.
 */
export function reprice(real: Thread, edited: Thread): Thread {
  if (edited === real) return real;
  const [before, after] = [realPromptsOf(real), new PromptLayout(edited)];
  // By turn.
  const firstEdits = new Float64Array(real.turns.length + 1).fill(Infinity);
  const summaries = new Map<number, Block>();
  const noteEdit = (turn: number, block: Block): void => {
    firstEdits[turn] = Math.min(placeOf(block), firstEdits[turn] ?? Infinity);
  };
  for (const block of edited.blocks) {
    const realBlock = real.blocks[block.id];
    if (block === realBlock) continue;
    if (block.edit?.type === "summary") {
      summaries.set(block.firstTurn, block);
      noteEdit(block.firstTurn, block);
    } else if (promptCount(block) > 0 && block.lastTurn < (realBlock?.lastTurn ?? 0)) {
      noteEdit(block.lastTurn + 1, block);
    }
  }

  const turns = real.turns.map((turn, position): Turn => {
    const { total, place, readInPlace } = before[position] as RealPrompt;
    after.moveTo(turn.index);
    const change = after.total - total;
    const firstEdit = firstEdits[turn.index] ?? Infinity;
    if (change === 0 && firstEdit === Infinity) return turn;
    const charge = windowCharge(turn);
    if (!charge) return { ...turn, reportedInputTokens: null };

    const readAsFar = Math.min(after.tokensBefore(place) + readInPlace, after.tokensBefore(place + 1));
    const read = Math.min(readAsFar, charge.cacheRead, after.tokensBefore(firstEdit));
    const replayed = withPrompt(turn, Math.max(0, charge.input + change), read);
    const summary = summaries.get(turn.index);
    return summary
      ? { ...replayed, charges: [summaryCharge(summary, charge), ...replayed.charges] }
      : replayed;
  });
  return { ...edited, turns };
}

/** A real prompt's size, and where its read from the cache ended: at a place, and so many tokens into it. */
interface RealPrompt {
  total: number;
  place: number;
  readInPlace: number;
}

/** One thread is replayed many times over. */
const realPrompts = new WeakMap<Thread, RealPrompt[]>();

function realPromptsOf(real: Thread): RealPrompt[] {
  const known = realPrompts.get(real);
  if (known) return known;
  const layout = new PromptLayout(real);
  const prompts = real.turns.map((turn): RealPrompt => {
    layout.moveTo(turn.index);
    const read = windowCharge(turn)?.cacheRead ?? 0;
    const place = layout.placeAfter(read);
    return { total: layout.total, place, readInPlace: read - layout.tokensBefore(place) };
  });
  realPrompts.set(real, prompts);
  return prompts;
}

/** The same call with another prompt. What is not read is written to the cache if the real call wrote to it. */
export function withPrompt(turn: Turn, input: number, readTokens: number): Turn {
  const real = windowCharge(turn);
  if (!real) return { ...turn, reportedInputTokens: null };
  const cacheRead = Math.min(readTokens, input);
  const plain = real.input - real.cacheRead - real.cacheWrite;
  const cacheWrite = real.cacheWrite > 0 ? Math.max(0, input - cacheRead - plain) : 0;
  const cacheWriteHour = cacheWrite && Math.round((cacheWrite * real.cacheWriteHour) / real.cacheWrite);
  const replayed = copyTurn(turn);
  replayed.reportedInputTokens = null;
  replayed.statedCost = undefined;
  if (turn.cacheReadTokens !== null) replayed.cacheReadTokens = cacheRead;
  if (turn.cacheWriteTokens !== null) replayed.cacheWriteTokens = cacheWrite;
  const charge = { ...real, input, cacheRead, cacheWrite, cacheWriteHour };
  replayed.charges =
    turn.charges.length > 1 ? [...turn.charges.filter((other) => other !== real), charge] : [charge];
  return replayed;
}

/** The same model reads what is replaced, with no cache, and writes the summary. */
function summaryCharge({ tokens, edit }: Block, { model, prices }: Charge): Charge {
  const { replacedTokens: input = 0, writtenTokens: output = tokens } = edit?.type === "summary" ? edit : {};
  return {
    model,
    prices,
    input,
    output,
    cacheRead: 0,
    cacheWrite: 0,
    cacheWriteHour: 0,
    isSum: false,
  };
}
