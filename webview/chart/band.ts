import type { Block, BlockKind, Thread } from "../../src/model/transcript";
import type { Subject } from "../state/subject";

/** The slice of one part that is lit. Both lists are indexed by turn. */
export interface Band {
  part: BlockKind;
  /** Tokens of the same part that lie under it. */
  below: Float64Array;
  tokens: Float64Array;
  /** The first turn that carries a result with no sign of using it again. */
  idleFrom?: number | undefined;
}

const originOf = (block: Block): number => block.originId ?? block.id;

/** Within a part, older blocks lie lower. A tool's results are gathered at the bottom of theirs. */
export function bandOf(thread: Thread, subject: Subject): Band | null {
  if (subject.kind === "turn") return null;
  const part = subject.kind === "tool" ? "toolResults" : subject.block.kind;
  const held = (wanted: (block: Block) => boolean): Float64Array =>
    heldPerTurn(thread, (block) => block.kind === part && wanted(block));

  if (subject.kind === "tool") {
    const isFromTool = (origin?: Block): boolean =>
      origin?.result !== undefined && origin.label === subject.tool.tool;
    return {
      part,
      below: held(() => false),
      tokens: held((block) => isFromTool(thread.blocks[originOf(block)])),
    };
  }
  if (subject.lives.length === 0) return null;
  const { id, use, firstTurn } = subject.block;
  // The first prompt that holds it is the one that asked for it to be read.
  const lastUse = Math.max(firstTurn, use?.lastUsedTurn ?? 0);
  const isHeldLonger = subject.lives.some(({ lastTurn }) => lastTurn > lastUse);
  return {
    part,
    below: held((block) => originOf(block) < id),
    tokens: held((block) => originOf(block) === id),
    idleFrom: use && isHeldLonger ? lastUse + 1 : undefined,
  };
}

function heldPerTurn({ turns, blocks }: Thread, wanted: (block: Block) => boolean): Float64Array {
  const held = new Float64Array(turns.length + 2);
  const add = (turn: number, tokens: number): void => {
    held[turn] = (held[turn] ?? 0) + tokens;
  };
  for (const block of blocks) {
    if (block.lastTurn < block.firstTurn || !wanted(block)) continue;
    add(block.firstTurn, block.tokens);
    add(block.lastTurn + 1, -block.tokens);
  }
  for (let turn = 1; turn < held.length; turn++) add(turn, held[turn - 1] ?? 0);
  return held;
}
