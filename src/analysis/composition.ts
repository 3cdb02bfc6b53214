import { copyTurn } from "../model/copies";
import { PARTS, type Block, type Part, type Thread, type Turn } from "../model/transcript";
import { turnCost } from "./cost";

export type Composition = Record<Part, number>;

export interface ComposedTurn extends Turn {
  composition: Composition;
  /** The sum of the composition. */
  total: number;
  /** US dollars. Null when the price or the usage is unknown. */
  cost: number | null;
  /** How much the prompt grew, or fell, for which the file gives no reason. Not set where that is little. */
  unexplainedTokens?: number | undefined;
}

export function emptyComposition(): Composition {
  return {
    system: 0,
    tools: 0,
    user: 0,
    assistant: 0,
    thinking: 0,
    toolCalls: 0,
    toolResults: 0,
    injected: 0,
    summary: 0,
    unlogged: 0,
  };
}

/** How many prompts hold the block. */
export function promptCount(block: Block): number {
  return Math.max(0, block.lastTurn - block.firstTurn + 1);
}

/** Smaller changes are reminders, and the errors of our estimates. */
const LEAST_UNEXPLAINED = 2000;

function unexplainedChange(turn: Turn, before: Turn | undefined): number | undefined {
  if (!before?.reportedInputTokens || !turn.reportedInputTokens || turn.events.length > 0) return undefined;
  const change = turn.unlogged - before.unlogged;
  return Math.abs(change) >= LEAST_UNEXPLAINED ? change : undefined;
}

/** Whether the block comes before the messages in a prompt. */
export function isSetup({ kind }: Block): boolean {
  return kind === "system" || kind === "tools";
}

/** How much of each part these blocks put in each prompt, by the turn's position. */
export function partSizes(blocks: Block[], turnCount: number): Record<Part, Float64Array> {
  const sizes = Object.fromEntries(PARTS.map((part) => [part, new Float64Array(turnCount + 1)])) as Record<
    Part,
    Float64Array
  >;
  // First the change at each turn, then the running sum.
  for (const { kind, tokens, firstTurn, lastTurn } of blocks) {
    if (lastTurn < firstTurn) continue;
    const changes = sizes[kind];
    changes[firstTurn - 1] = (changes[firstTurn - 1] ?? 0) + tokens;
    changes[lastTurn] = (changes[lastTurn] ?? 0) - tokens;
  }
  for (const held of Object.values(sizes))
    for (let at = 0, sum = 0; at < turnCount; at++) held[at] = sum += held[at] ?? 0;
  return sizes;
}

/** A slider runs this on every move, so it keeps to flat arrays and objects of one shape. */
export function composeTurns({ turns, blocks }: Thread): ComposedTurn[] {
  const sizes = partSizes(blocks, turns.length);
  const totals = new Float64Array(turns.length);
  for (const held of Object.values(sizes))
    for (let at = 0; at < turns.length; at++) totals[at] = (totals[at] ?? 0) + (held[at] ?? 0);

  return turns.map((turn, at) => {
    const composed = copyTurn(turn) as ComposedTurn;
    composed.composition = {
      system: sizes.system[at] ?? 0,
      tools: sizes.tools[at] ?? 0,
      user: sizes.user[at] ?? 0,
      assistant: sizes.assistant[at] ?? 0,
      thinking: sizes.thinking[at] ?? 0,
      toolCalls: sizes.toolCalls[at] ?? 0,
      toolResults: sizes.toolResults[at] ?? 0,
      injected: sizes.injected[at] ?? 0,
      summary: sizes.summary[at] ?? 0,
      unlogged: turn.unlogged,
    };
    composed.total = (totals[at] ?? 0) + turn.unlogged;
    composed.cost = turnCost(turn) ?? (turn.statedCost?.calls === 1 ? turn.statedCost.dollars : null);
    composed.unexplainedTokens = unexplainedChange(turn, turns[at - 1]);
    return composed;
  });
}

export interface TurnContents {
  /** Every block in the prompt, oldest first. */
  held: Block[];
  /** Those that no earlier prompt held. */
  entered: Block[];
  /** Those in the prompt before and not in this one. */
  left: Block[];
}

export function turnContents(thread: Thread, turn: number): TurnContents {
  const held = thread.blocks.filter((block) => block.firstTurn <= turn && turn <= block.lastTurn);
  const continued = new Set(held.map((block) => block.originId));
  return {
    held,
    entered: held.filter((block) => block.firstTurn === turn && block.originId === undefined),
    left: thread.blocks.filter(
      (block) =>
        block.lastTurn === turn - 1 && promptCount(block) > 0 && !continued.has(block.originId ?? block.id),
    ),
  };
}

/** A block and the blocks that continue it: all that its band on the chart covers. */
export function blockLives(thread: Thread, block: Block): Block[] {
  const originId = block.originId ?? block.id;
  return thread.blocks.filter((other) => (other.originId ?? other.id) === originId && promptCount(other) > 0);
}

/** The first of the largest. Null when there are no turns. */
export function peakTurn(turns: ComposedTurn[]): ComposedTurn | null {
  return turns.reduce<ComposedTurn | null>(
    (peak, turn) => (peak && peak.total >= turn.total ? peak : turn),
    null,
  );
}
