// Finds the signs that the model used a result: it quoted a line, or wrote a rare name that it could have only from there.
import { copyBlock } from "../model/copies";
import type { Block, ResultUse, Thread } from "../model/transcript";
import type { ResultProfile } from "./results";

/** A smaller result is never over a page, so its use decides nothing. */
const LEAST_TOKENS = 200;
const LEAST_QUOTE = 25;
const WORD = /[\w./-]{8,}/g;
/** No word of prose has a digit, a joiner or an inner capital. */
const RARE = /^(?=.{8}).*?(?:[\d_/.]|[a-z][A-Z])/;
/** A line number, a search's `file:12:`, or a diff's mark. */
const MARGIN = /^\s*(?:\d+[→\t:|-]|[^\s:]+:\d+:)?\s*[+-]?/;
/** In JSON, a text's lines end at `\n`, and at its quotation marks. */
const [BREAKS, BREAKS_IN_JSON] = [/\n|\\n/g, /\n|\\n|(?<!\\)"/g];

/** Where a name first stood, or a line last. */
interface Place {
  block: Block;
  /** From 1. Zero for a line that the result has twice. */
  line: number;
  /** How far into the text, from 0 to 1. */
  depth: number;
}

/** Takes a thread's blocks in order, each with its text. Its time is in step with that text, and its memory with a window's. */
export class UseFinder {
  private readonly names = new Map<number, Place>();
  private readonly quotable = new Map<number, Place>();
  private readonly found = new Map<Block, { lines: number; places: Set<Place>; lastTurn: number | null }>();
  /** By the id of a block's first life. */
  private readonly lastTurns = new Map<number, number>();
  private sweepAt = 100_000;

  constructor(private readonly thread: Thread) {
    for (const { id, originId = id, tokens, lastTurn } of thread.blocks) {
      const isStub = 2 * tokens < (thread.blocks[originId]?.tokens ?? 0);
      if (!isStub) this.lastTurns.set(originId, Math.max(lastTurn, this.lastTurns.get(originId) ?? 0));
    }
  }

  add(block: Block, text: string): void {
    const isWritten = block.kind === "assistant" || block.kind === "toolCalls";
    // A reply is written one turn before a prompt first holds it.
    const turn = block.firstTurn - 1;
    const isHeld = (place: Place | undefined): place is Place =>
      place !== undefined && this.holds(place, turn);
    const elsewhere: Place = { block, line: 0, depth: 0 };
    const isWatched = block.result !== undefined && block.tokens >= LEAST_TOKENS;
    const placeAt = (line: number, offset: number): Place =>
      isWatched ? { block, line, depth: offset / text.length } : elsewhere;

    for (const { segment, line, offset } of segmentsOf(text)) {
      const quote = isWritten || block.result ? quoteIn(segment) : undefined;
      const source = quote === undefined ? undefined : this.quotable.get(quote);
      if (isWritten && isHeld(source)) this.note(source, turn);
      else if (!isWritten && quote !== undefined)
        this.quotable.set(quote, source?.block === block ? elsewhere : placeAt(line, offset));

      for (const { 0: word, index } of segment.matchAll(WORD)) {
        const name = word.replace(/^[.-]+|(?<![./-])[./-]+$/g, "");
        if (!RARE.test(name)) continue;
        const key = hashOf(name);
        const first = this.names.get(key);
        if (!isHeld(first)) this.names.set(key, placeAt(line, offset + index));
        else if (isWritten) this.note(first, turn);
      }
    }
    if (isWatched) this.found.set(block, { lines: lineCount(text), places: new Set(), lastTurn: null });
    this.sweep(turn);
  }

  /** The thread, with `use` on each result that is large enough. */
  result(): Thread {
    const blocks = this.thread.blocks.map((block) => {
      const found = this.found.get(block);
      if (!found) return block;
      const places = [...found.places].sort((a, b) => a.depth - b.depth);
      const use: ResultUse = {
        lines: found.lines,
        usedLines: rangesOf(places.map(({ line }) => line)),
        lastUsedTurn: found.lastTurn,
        depths: places.map(({ depth }) => depth),
      };
      return Object.assign(copyBlock(block), { use });
    });
    return { ...this.thread, blocks };
  }

  private holds({ block }: Place, turn: number): boolean {
    return (this.lastTurns.get(block.id) ?? 0) >= turn;
  }

  private note(place: Place, turn: number): void {
    const found = this.found.get(place.block);
    if (!found || place.line === 0 || place.block.firstTurn > turn) return;
    found.places.add(place);
    found.lastTurn = turn;
  }

  private sweep(turn: number): void {
    if (this.names.size + this.quotable.size < this.sweepAt) return;
    for (const places of [this.names, this.quotable])
      for (const [key, place] of places) if (!this.holds(place, turn)) places.delete(key);
    this.sweepAt = Math.max(this.sweepAt, 2 * (this.names.size + this.quotable.size));
  }
}

function* segmentsOf(text: string): Generator<{ segment: string; line: number; offset: number }> {
  let [offset, line] = [0, 1];
  for (const { 0: mark, index } of text.matchAll(/^\s*[[{]/.test(text) ? BREAKS_IN_JSON : BREAKS)) {
    if (index - offset >= 8)
      yield { segment: text.slice(offset, index).replaceAll("\\t", "\t"), line, offset };
    offset = index + mark.length;
    if (mark === "\n") line++;
  }
  yield { segment: text.slice(offset), line, offset };
}

/** Equal for a line as a tool shows it and as a call spells it. */
function quoteIn(segment: string): number | undefined {
  const line = segment.length < LEAST_QUOTE ? "" : segment.replace(MARGIN, "").replaceAll("\\", "").trim();
  return line.length < LEAST_QUOTE ? undefined : hashOf(line);
}

/** 52 bits. A slice of the text as a key would keep the whole text in memory. */
function hashOf(text: string): number {
  let [high, low] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    high = Math.imul(high ^ text.charCodeAt(at), 0x01000193);
    low = Math.imul(low + text.charCodeAt(at), 0x9e3779b1) ^ (high >>> 15);
  }
  return (high >>> 0) * 2 ** 20 + (low >>> 12);
}

function lineCount(text: string): number {
  let count = text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function rangesOf(ascending: number[]): Array<[number, number]> {
  const ranges: Array<[number, number]> = [];
  for (const line of ascending) {
    const last = ranges.at(-1);
    if (last && line <= last[1] + 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

export const usedLineCount = ({ usedLines }: Pick<ResultUse, "usedLines">): number =>
  usedLines.reduce((sum, [from, to]) => sum + to - from + 1, 0);

export const USE_NOTE = "A lower bound: what was read and never quoted or named leaves no sign.";

/** Of a tool's results that are over budget, and were looked at. */
export interface ToolUse {
  results: number;
  usedResults: number;
  lines: number;
  usedLines: number;
}

export function usesByTool(results: ResultProfile[]): Map<string, ToolUse> {
  const tools = new Map<string, ToolUse>();
  for (const {
    tool,
    overBudget,
    block: { use },
  } of results) {
    if (!overBudget || !use) continue;
    const sum = tools.get(tool) ?? { results: 0, usedResults: 0, lines: 0, usedLines: 0 };
    sum.results += 1;
    sum.usedResults += Number(use.lastUsedTurn !== null);
    sum.lines += use.lines;
    sum.usedLines += usedLineCount(use);
    tools.set(tool, sum);
  }
  return tools;
}
