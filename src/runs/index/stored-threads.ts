// A thread as the index keeps it. Each field is named here, so that no text can get in by being added to the model.
import type { Charge } from "../../model/prices";
import type { Block, Thread, Turn } from "../../model/transcript";
import { pricesOf } from "../../tokens/prices";

export interface StoredThread {
  id: string;
  parentId: string | null;
  turns: StoredTurn[];
  blocks: StoredBlock[];
}

type StoredTurn = Omit<Turn, "prices" | "charges"> & { charges: StoredCharge[] };
type StoredCharge = Omit<Charge, "prices">;

/** The optional ones too, so that a field that the model gains cannot be left out unnoticed. */
type EveryField<T> = T & Record<keyof T, unknown>;

/** A list, since blocks are most of an entry, and field names would be most of a block. */
type StoredBlock = [
  kind: Block["kind"],
  tokens: number,
  basis: Block["basis"],
  firstTurn: number,
  lastTurn: number,
  originId: number | null,
  result?: [tool: string, callId: string, callBlockId: number | null, turn: number, isError: boolean],
];

const NO_SOURCE: Block["source"] = { record: { file: 0, line: 0, start: 0, end: 0 }, piece: 0 };

export function toStored({ id, parentId, turns, blocks }: Thread): StoredThread {
  return { id, parentId, turns: turns.map(storedTurn), blocks: blocks.map(storedBlock) };
}

/** At today's list prices. It has no title, previews or sources, and only results have a label. */
export function fromStored({ id, parentId, turns, blocks }: StoredThread): Thread {
  return {
    id,
    parentId,
    title: null,
    deferredTools: [],
    turns: turns.map((turn) =>
      Object.assign(turn, {
        prices: pricesOf(turn.model, turn.time, turn.charges.at(-1)?.service),
        charges: turn.charges.map((charge) =>
          Object.assign(charge, { prices: pricesOf(charge.model, turn.time, charge.service) }),
        ),
      }),
    ),
    blocks: blocks.map(restoredBlock),
  };
}

function storedTurn(turn: Turn): EveryField<StoredTurn> {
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
    charges: turn.charges.map(storedCharge),
    statedCost: turn.statedCost,
    webSearches: turn.webSearches,
    time: turn.time,
    latencyMs: turn.latencyMs,
    events: turn.events,
    appliedEdits: turn.appliedEdits,
  };
}

function storedCharge(charge: Charge): EveryField<StoredCharge> {
  const { model, input, output, cacheRead, cacheWrite, cacheWriteHour, isSum, service } = charge;
  return { model, input, output, cacheRead, cacheWrite, cacheWriteHour, isSum, service };
}

function storedBlock({
  kind,
  tokens,
  basis,
  firstTurn,
  lastTurn,
  originId,
  label,
  result,
}: Block): StoredBlock {
  const stored: StoredBlock = [kind, tokens, basis, firstTurn, lastTurn, originId ?? null];
  if (result) stored[6] = [label, result.callId, result.callBlockId, result.turn, result.isError];
  return stored;
}

function restoredBlock(
  [kind, tokens, basis, firstTurn, lastTurn, originId, result]: StoredBlock,
  id: number,
): Block {
  const label = result?.[0] ?? "";
  const block: Block = {
    id,
    kind,
    label,
    preview: "",
    tokens,
    basis,
    firstTurn,
    lastTurn,
    source: NO_SOURCE,
  };
  if (originId !== null) block.originId = originId;
  if (result) {
    const [, callId, callBlockId, turn, isError] = result;
    block.result = { callId, callBlockId, turn, isError };
  }
  return block;
}
