import type { Block, ResultLink, Thread } from "../model/transcript";
import { addCosts, blockCosts } from "./block-costs";
import { resultBudget, type Budgets } from "./budgets";
import { promptCount } from "./composition";
import { partlyPriced } from "./cost-grounds";
import type { ResultProfile } from "./results";

export interface LiveResult extends Pick<
  ResultProfile,
  "tool" | "argumentsPreview" | "turn" | "tokens" | "basis" | "budget" | "overBudget" | "isError" | "cost"
> {
  /** Some prompt that holds it has no cost. */
  costIsPartial: boolean;
  threadId: string;
  blockId: number;
  /** False for a subagent or a side conversation. */
  inMainThread: boolean;
}

type ResultBlock = Block & { result: ResultLink };
type ResultCost = (block: Block) => Pick<LiveResult, "cost" | "costIsPartial">;

/** A thread's results, in order. Only those on show are described: profiling all is too slow for every update. */
export class ThreadResults {
  private readonly blocks: ResultBlock[];
  private readonly overBudget: ResultBlock[];
  private readonly budgetsByTool = new Map<string, number>();
  private costOf: ResultCost | undefined;

  constructor(
    readonly thread: Thread,
    private readonly inMainThread: boolean,
    private readonly budgets: Budgets,
  ) {
    this.blocks = thread.blocks.filter((block): block is ResultBlock => block.result !== undefined);
    this.overBudget = this.blocks.filter(({ tokens, label }) => tokens > this.budgetOf(label));
  }

  get count(): number {
    return this.blocks.length;
  }

  get overBudgetCount(): number {
    return this.overBudget.length;
  }

  /** How many were asked for by this turn or an earlier one. */
  countUpTo(turn: number): number {
    return this.blocks.findLastIndex(({ result }) => result.turn <= turn) + 1;
  }

  at(position: number): LiveResult | undefined {
    const block = this.blocks[position];
    return block && this.describe(block);
  }

  firstOverBudgetFrom(position: number): LiveResult | undefined {
    const firstId = this.blocks[position]?.id ?? Infinity;
    const block = this.overBudget.find(({ id }) => id >= firstId);
    return block && this.describe(block);
  }

  /** By turn, the largest over-budget result that its prompt is the first to hold. */
  marksFrom(turn: number): Map<number, LiveResult> {
    const smallestFirst = this.overBudget
      .filter((block) => block.firstTurn >= turn && promptCount(block) > 0)
      .sort((a, b) => a.tokens - b.tokens);
    return new Map(smallestFirst.map((block) => [block.firstTurn, this.describe(block)]));
  }

  private budgetOf(tool: string): number {
    const budget = this.budgetsByTool.get(tool) ?? resultBudget(this.budgets, tool);
    this.budgetsByTool.set(tool, budget);
    return budget;
  }

  private describe(block: ResultBlock): LiveResult {
    const { id, label, tokens, basis, result } = block;
    this.costOf ??= resultCosts(this.thread);
    const budget = this.budgetOf(label);
    return {
      ...this.costOf(block),
      threadId: this.thread.id,
      blockId: id,
      inMainThread: this.inMainThread,
      tool: label,
      argumentsPreview: this.thread.blocks[result.callBlockId ?? -1]?.preview ?? "",
      turn: result.turn,
      isError: result.isError,
      tokens,
      basis,
      budget,
      overBudget: tokens > budget,
    };
  }
}

/** A result's cost includes that of the blocks that continue it. */
function resultCosts(thread: Thread): ResultCost {
  const [costOf, isPartial] = [blockCosts(thread), partlyPriced(thread.turns)];
  const continuations = thread.blocks.filter(({ originId }) => originId !== undefined);
  return (block) => {
    const lives = [block, ...continuations.filter(({ originId }) => originId === block.id)];
    return { cost: lives.map(costOf).reduce(addCosts), costIsPartial: lives.some(isPartial) };
  };
}
