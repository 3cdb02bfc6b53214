// A thread as the index keeps it: with no text, and with no prices, which are looked up when it is read.
import { isInstructionFile, isSkillList } from "../../analysis/standing";
import type { Block, Thread, Turn } from "../../model/transcript";
import { pricesOf } from "../../tokens/prices";

export interface StoredThread {
  id: string;
  parentId: string | null;
  turns: Turn[];
  blocks: StoredBlock[];
}

/** Only the fields that hold no text. It is a list, since their names would be most of an entry. */
type StoredBlock = [
  kind: Block["kind"],
  tokens: number,
  basis: Block["basis"],
  firstTurn: number,
  lastTurn: number,
  originId: number | null,
  label: string,
  result?: [
    callId: string,
    callBlockId: number | null,
    turn: number,
    isError: boolean,
    cautiousTokens: number,
  ],
];

const NO_SOURCE: Block["source"] = { record: { file: 0, line: 0, start: 0, end: 0 }, piece: 0 };

export function toStored({ id, parentId, turns, blocks }: Thread): StoredThread {
  return { id, parentId, turns: turns.map(storedTurn), blocks: blocks.map(storedBlock) };
}

/** At today's list prices. It has no title, previews or sources, and a label only where that is the name of a tool or of an instruction file. */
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

function storedTurn(turn: Turn): Turn {
  return { ...turn, prices: null, charges: turn.charges.map((charge) => ({ ...charge, prices: null })) };
}

function storedBlock(block: Block): StoredBlock {
  const { kind, tokens, basis, firstTurn, lastTurn, originId, result, cautiousTokens = 0 } = block;
  const isName = kind === "tools" || kind === "toolResults" || isInstructionFile(block) || isSkillList(block);
  const stored: StoredBlock = [
    kind,
    tokens,
    basis,
    firstTurn,
    lastTurn,
    originId ?? null,
    isName ? block.label : "",
  ];
  if (result) stored[7] = [result.callId, result.callBlockId, result.turn, result.isError, cautiousTokens];
  return stored;
}

function restoredBlock(
  [kind, tokens, basis, firstTurn, lastTurn, originId, label, result]: StoredBlock,
  id: number,
): Block {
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
    const [callId, callBlockId, turn, isError, cautiousTokens] = result;
    block.result = { callId, callBlockId, turn, isError };
    if (cautiousTokens) block.cautiousTokens = cautiousTokens;
  }
  return block;
}
