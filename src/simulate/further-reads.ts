// Paging with the further calls that an agent would make, one round after the other.
import { cacheBreaks } from "../analysis/cache-breaks";
import { promptCount } from "../analysis/composition";
import { windowCharge } from "../analysis/cost";
import type { Block, Thread, Turn } from "../model/transcript";
import { RESULT_FRAMING } from "./page";
import { withPrompt } from "./reprice";

/** A page's header line, and the `page_ref` in a call. Each holds a 32-digit id. */
export const [HEADER_TOKENS, PAGE_REF_TOKENS] = [45, 25];
/** Past this many further pages a replay takes seconds, and says nothing that a smaller one does not. */
const MAX_PAGES = 100_000;

export interface Expansion {
  thread: Thread;
  /** For each turn, the real one that it stands for or leads up to. */
  realTurns: number[];
}

/** How many tokens of a result's text the agent asks for after its first page. */
export type Appetite = (firstPage: Block) => number;

export const everyPage: Appetite = (page) => textAfter(page);

/** What a search brings of one place. */
export const AROUND_A_PLACE = 250;
/** Real agents used 2.2 places of a result, on average. */
const USUAL_PLACES = 2;

/** One search or range for the places that were used beyond the first page. With no evidence, the usual ones. */
export const whatWasUsed: Appetite = (page) => {
  const whole = textOn(page) + textAfter(page);
  let [places, shown] = [page.use ? 0 : USUAL_PLACES, textOn(page)];
  for (const depth of page.use?.depths ?? []) {
    if (depth * whole < shown) continue;
    places++;
    shown = depth * whole + AROUND_A_PLACE;
  }
  return Math.min(places * AROUND_A_PLACE, textOn(page), textAfter(page));
};

/** `paged` is `real` with first pages only, and priced. Null past the limit. */
export function readOn(real: Thread, paged: Thread, appetite: Appetite): Expansion | null {
  const results = paged.blocks.filter((block) => block.edit && block.result && promptCount(block) > 0);
  const rounds = paged.turns.map(() => 0);
  let pageCount = 0;
  for (const result of results) {
    const further = Math.ceil(appetite(result) / textOn(result));
    rounds[result.firstTurn - 1] = Math.max(rounds[result.firstTurn - 1] ?? 0, further);
    if ((pageCount += further) > MAX_PAGES) return null;
  }
  const realTurns = rounds.flatMap((count, position) => Array<number>(count + 1).fill(position + 1));
  // The last prompt of each real turn, and 0 for turn 0.
  const lastOf = [0];
  for (const [position, turn] of realTurns.entries()) lastOf[turn] = position + 1;
  const moved = (block: Block): Block => ({
    ...block,
    firstTurn: (lastOf[block.firstTurn - 1] ?? 0) + 1,
    lastTurn: lastOf[block.lastTurn] ?? 0,
  });

  const blocks = paged.blocks.map(moved);
  for (const result of results) addFurtherPages(blocks, moved(result), appetite(result));
  const added = blocks.slice(paged.blocks.length);
  const turns = pricedTurns(real, paged, realTurns, added);
  return { thread: { ...paged, turns, blocks: inOrderOfEntry(blocks, paged.blocks.length) }, realTurns };
}

const textOn = (page: Block): number => Math.max(1, page.tokens - RESULT_FRAMING - HEADER_TOKENS);
const textAfter = (page: Block): number =>
  page.edit?.type === "paged" ? page.edit.wholeTokens - RESULT_FRAMING - textOn(page) : 0;

function addFurtherPages(blocks: Block[], first: Block, wanted: number): void {
  const { result, label, source, lastTurn } = first;
  const callTokens = (blocks[result?.callBlockId ?? -1]?.tokens ?? 0) + PAGE_REF_TOKENS;
  for (let page = 0; page * textOn(first) < wanted; page++) {
    const firstTurn = first.firstTurn + page + 1;
    const common = { label, source, preview: "", basis: "estimated", firstTurn, lastTurn } as const;
    const text = Math.min(textOn(first), wanted - page * textOn(first));
    const callBlockId = blocks.length;
    blocks.push(
      { ...common, id: callBlockId, kind: "toolCalls", tokens: callTokens },
      {
        ...common,
        id: callBlockId + 1,
        kind: "toolResults",
        tokens: text + HEADER_TOKENS + RESULT_FRAMING,
        result: { callId: "", callBlockId, turn: firstTurn - 1, isError: false },
      },
    );
  }
}

/** In a round of further pages, all the calls come before the results. */
function inOrderOfEntry(blocks: Block[], firstAddedId: number): Block[] {
  const isFurtherPage = ({ id, result }: Block): number => (result && id >= firstAddedId ? 1 : 0);
  const sorted = blocks.toSorted((a, b) => a.firstTurn - b.firstTurn || isFurtherPage(a) - isFurtherPage(b));
  const ids = new Int32Array(blocks.length);
  for (const [position, { id }] of sorted.entries()) ids[id] = position;
  return sorted.map((block, id) => {
    const { originId, result } = block;
    return {
      ...block,
      id,
      ...(originId !== undefined && { originId: ids[originId] }),
      ...(result && { result: { ...result, callBlockId: ids[result.callBlockId ?? -1] ?? null } }),
    };
  });
}

/** A further call reads the prompt before it from the cache, if the run uses one, and writes only page requests. */
function pricedTurns(real: Thread, paged: Thread, realTurns: number[], added: Block[]): Turn[] {
  const broken = new Set(cacheBreaks(real).map(({ turn }) => turn));
  const [changes, requests] = [
    new Float64Array(realTurns.length + 2),
    new Float64Array(realTurns.length + 2),
  ];
  for (const { kind, tokens, firstTurn, lastTurn } of added) {
    changes[firstTurn] = (changes[firstTurn] ?? 0) + tokens;
    changes[lastTurn + 1] = (changes[lastTurn + 1] ?? 0) - tokens;
    if (kind === "toolCalls") requests[firstTurn - 1] = (requests[firstTurn - 1] ?? 0) + tokens;
  }

  let held = 0;
  return realTurns.map((realTurn, position): Turn => {
    const index = position + 1;
    const turn = { ...(paged.turns[realTurn - 1] as Turn), index };
    const heldBefore = held;
    held += changes[index] ?? 0;
    const output = requests[index];
    if (held === 0 && !output) return turn;

    const { input = 0, cacheRead = 0, cacheWrite = 0 } = windowCharge(turn) ?? {};
    const isFurther = realTurns[position - 1] === realTurn;
    const readOnFirst = cacheRead > 0 && !broken.has(realTurn) ? cacheRead + held : cacheRead;
    const readOnFurther = cacheRead + cacheWrite > 0 ? input + heldBefore : 0;
    const priced = withPrompt(turn, input + held, isFurther ? readOnFurther : readOnFirst);
    const events = isFurther ? [] : turn.events;
    if (!output) return { ...priced, events };
    const charges = priced.charges.slice(-1).map((charge) => ({ ...charge, output }));
    return { ...priced, events, charges, outputTokens: output, webSearches: 0, latencyMs: null };
  });
}
