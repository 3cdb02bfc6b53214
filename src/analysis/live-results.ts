import type { Block, ResultLink, Thread } from "../model/transcript";
import { resultBudget, type Budgets } from "./budgets";
import { promptCount } from "./composition";
import type { ResultProfile } from "./results";

export interface LiveResult extends Pick<
  ResultProfile,
  "tool" | "argumentsPreview" | "turn" | "tokens" | "basis" | "budget" | "overBudget" | "isError"
> {
  threadId: string;
  blockId: number;
  /** False for a subagent or a side conversation. */
  inMainThread: boolean;
}

type ResultBlock = Block & { result: ResultLink };

/** A thread's results, in order. Only those on show are described: profiling all is too slow for every update. */
export class ThreadResults {
  private readonly blocks: ResultBlock[];
  private readonly overBudget: ResultBlock[];
  private readonly budgetsByTool = new Map<string, number>();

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

  private describe({ id, label, tokens, basis, result }: ResultBlock): LiveResult {
    const budget = this.budgetOf(label);
    return {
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
