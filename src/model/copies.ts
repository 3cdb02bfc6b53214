// A slider reads and copies every turn and block on each move. Objects of many shapes take several times as long.
import { PARTS, type Block, type BlockKind, type Turn } from "./transcript";

/** The compiler then refuses a copy that leaves out an optional field. */
type Whole<Item> = { [Key in keyof Required<Item>]: Item[Key] };

/** For blocks parsed from JSON, which have many shapes and whose kinds compare letter by letter. */
export function inOneShape(block: Block): Block {
  const copy = copyBlock(block);
  copy.kind = PARTS[PARTS.indexOf(block.kind)] as BlockKind;
  return copy;
}

export function copyBlock(block: Block): Block {
  return {
    id: block.id,
    kind: block.kind,
    label: block.label,
    preview: block.preview,
    tokens: block.tokens,
    basis: block.basis,
    firstTurn: block.firstTurn,
    lastTurn: block.lastTurn,
    source: block.source,
    result: block.result,
    needsResult: block.needsResult,
    isInferred: block.isInferred,
    facts: block.facts,
    originId: block.originId,
    cautiousTokens: block.cautiousTokens,
    use: block.use,
    edit: block.edit,
  } satisfies Whole<Block>;
}

export function copyTurn(turn: Turn): Turn {
  return {
    index: turn.index,
    model: turn.model,
    reportedInputTokens: turn.reportedInputTokens,
    unlogged: turn.unlogged,
    window: turn.window,
    windowSource: turn.windowSource,
    outputTokens: turn.outputTokens,
    outputIsLowerBound: turn.outputIsLowerBound,
    outputWasCut: turn.outputWasCut,
    cacheReadTokens: turn.cacheReadTokens,
    cacheWriteTokens: turn.cacheWriteTokens,
    prices: turn.prices,
    charges: turn.charges,
    statedCost: turn.statedCost,
    webSearches: turn.webSearches,
    time: turn.time,
    latencyMs: turn.latencyMs,
    events: turn.events,
    appliedEdits: turn.appliedEdits,
  } satisfies Whole<Turn>;
}
