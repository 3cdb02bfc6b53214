// One flat record for each tool result or turn: what `analyze --rows` prints, and what tools are ranked by.
import type { Basis, Thread, Transcript, Turn } from "../model/transcript";
import { addCosts, blockCosts } from "./block-costs";
import type { Budgets } from "./budgets";
import { composeTurns } from "./composition";
import { countsWithin, isCopiedTurn, NO_COPIES, type Copies } from "./own-turns";
import { costIsEstimate, turnCost, turnsAtStatedCost } from "./cost";
import { withModelSettings } from "./model-settings";
import { profileResults } from "./results";

export interface ResultRow {
  version: 1;
  file: string;
  format: string;
  thread: string;
  block: number;
  turn: number;
  /** ISO 8601. */
  time: string | null;
  model: string | null;
  tool: string;
  callId: string;
  tokens: number;
  basis: Basis;
  budget: number;
  overBudget: boolean;
  isError: boolean;
  /** Another run holds the same call, so it is not to be counted again. */
  copied: boolean;
  /** These three leave out the turns that are copies, so they add up over any number of runs. */
  prompts: number;
  carriedTokens: number;
  cost: number | null;
  /** How many of `prompts` have no price or no usage, and so are not in `cost`. */
  unpricedPrompts: number;
}

export interface TurnRow {
  version: 1;
  file: string;
  format: string;
  thread: string;
  parentThread: string | null;
  turn: number;
  time: string | null;
  model: string | null;
  /** The whole prompt. The parts that follow add up to it. */
  tokens: number;
  /** The file reports no size for the prompt. */
  estimated: boolean;
  systemTokens: number;
  toolDefinitionTokens: number;
  toolResultTokens: number;
  unloggedTokens: number;
  otherTokens: number;
  window: number | null;
  outputTokens: number | null;
  cacheReadTokens: number | null;
  cacheWriteTokens: number | null;
  /** Without a price it is the file's own figure, or an even share of one for several calls. */
  cost: number | null;
  costIsEstimate: boolean;
  afterCompaction: boolean;
  /** Another run holds the same turn, so it is not to be counted again. */
  copied: boolean;
}

/** `copies` has one entry for each thread. */
export function resultRows(transcript: Transcript, budgets: Budgets, copies: Copies[] = []): ResultRow[] {
  return transcript.threads.flatMap((logged, position) => {
    const thread = withModelSettings(logged, budgets.models);
    const { turns, results } = copies[position] ?? NO_COPIES;
    const loads = ownLoads(thread, turns);
    return profileResults(thread, budgets, () => null).map((result): ResultRow => {
      const { tool, callId, tokens, basis, budget, overBudget, isError, block, turn } = result;
      const asking = thread.turns[turn - 1];
      return {
        version: 1,
        file: transcript.files[0] ?? "",
        format: transcript.format,
        thread: thread.id,
        block: block.id,
        turn,
        time: isoTime(asking?.time),
        model: asking?.model ?? null,
        tool,
        callId,
        tokens,
        basis,
        budget,
        overBudget,
        isError,
        copied: results.has(block.id),
        ...(loads.get(block.id) ?? NO_LOAD),
      };
    });
  });
}

export function turnRows(transcript: Transcript, budgets: Budgets, copies: Copies[] = []): TurnRow[] {
  return transcript.threads.flatMap((thread, position) => {
    const composed = composeTurns(withModelSettings(thread, budgets.models));
    const stated = turnsAtStatedCost(composed);
    return composed.map((turn): TurnRow => {
      const statedCost = stated.has(turn) ? turn.statedCost : undefined;
      const { system, tools, toolResults, unlogged } = turn.composition;
      return {
        version: 1,
        file: transcript.files[0] ?? "",
        format: transcript.format,
        thread: thread.id,
        parentThread: thread.parentId,
        turn: turn.index,
        time: isoTime(turn.time),
        model: turn.model,
        tokens: turn.total,
        estimated: turn.reportedInputTokens === null,
        systemTokens: system,
        toolDefinitionTokens: tools,
        toolResultTokens: toolResults,
        unloggedTokens: unlogged,
        otherTokens: turn.total - system - tools - toolResults - unlogged,
        window: turn.window,
        outputTokens: turn.outputTokens,
        cacheReadTokens: turn.cacheReadTokens,
        cacheWriteTokens: turn.cacheWriteTokens,
        cost: statedCost ? statedCost.dollars / statedCost.calls : turn.cost,
        costIsEstimate: statedCost ? statedCost.calls > 1 : costIsEstimate(turn),
        afterCompaction: turn.events.includes("compaction"),
        copied: isCopiedTurn(copies[position], turn.index),
      };
    });
  });
}

/** The time of the run's earliest turn. */
export function startOf({ threads }: Transcript): string | null {
  const earlier = (earliest: number, { time }: Turn): number => Math.min(earliest, time ?? Infinity);
  return isoTime(threads.reduce((earliest, { turns }) => turns.reduce(earlier, earliest), Infinity));
}

function isoTime(time: number | null | undefined): string | null {
  return new Date(time ?? NaN).toJSON();
}

type Load = Pick<ResultRow, "prompts" | "carriedTokens" | "cost" | "unpricedPrompts">;

const NO_LOAD: Load = { prompts: 0, carriedTokens: 0, cost: null, unpricedPrompts: 0 };

/** What each result weighed on the turns that are no copies, by the id of its first block. */
function ownLoads(thread: Thread, copiedTurns: Set<number>): Map<number, Load> {
  const turns = thread.turns.map((turn) => (copiedTurns.has(turn.index) ? { ...turn, charges: [] } : turn));
  const costOf = blockCosts({ ...thread, turns });
  const isOwn = ({ index }: Turn): boolean => !copiedTurns.has(index);
  const ownPrompts = countsWithin(turns, isOwn);
  const unpricedPrompts = countsWithin(turns, (turn) => isOwn(turn) && turnCost(turn) === null);

  const loads = new Map<number, Load>();
  for (const block of thread.blocks) {
    const id = block.originId ?? block.id;
    const load = block.result ? NO_LOAD : loads.get(id);
    if (!load) continue;
    loads.set(id, {
      prompts: load.prompts + ownPrompts(block),
      carriedTokens: load.carriedTokens + block.tokens * ownPrompts(block),
      cost: addCosts(load.cost, costOf(block)),
      unpricedPrompts: load.unpricedPrompts + unpricedPrompts(block),
    });
  }
  return loads;
}
