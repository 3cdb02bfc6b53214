// Ranks tools over any number of runs. It keeps a count for each size, and no results.
import { addCosts } from "./block-costs";
import type { ResultRow } from "./run-rows";
import { byCarriedTokens } from "./results";
import { leastDollars } from "./wording";

export interface RankedTool {
  tool: string;
  calls: number;
  overBudget: number;
  tokens: number;
  carriedTokens: number;
  /** US dollars. Null if no prompt that holds its results has a cost. */
  cost: number | null;
  /** Some of those prompts have none, so `cost` is a lower bound. */
  costIsPartial: boolean;
  /** By nearest rank, so each is the size of a real result. Null when all its results are copies. */
  median: number | null;
  p95: number | null;
  largest: Pick<ResultRow, "tokens" | "basis" | "file" | "thread" | "block" | "turn">;
  /** Whether any of its sizes is an estimate. */
  estimated: boolean;
}

type Tally = Omit<RankedTool, "median" | "p95"> & { countsBySize: Map<number, number> };

export class ToolRanking {
  private readonly tallies = new Map<string, Tally>();

  add(row: ResultRow): void {
    const { tool, tokens, basis, file, thread, block, turn } = row;
    if (row.copied && row.prompts === 0) return;
    const place = { tokens, basis, file, thread, block, turn };
    const tally = this.tallies.get(tool) ?? {
      tool,
      calls: 0,
      overBudget: 0,
      tokens: 0,
      carriedTokens: 0,
      cost: null,
      costIsPartial: false,
      largest: place,
      estimated: false,
      countsBySize: new Map<number, number>(),
    };
    this.tallies.set(tool, tally);
    tally.carriedTokens += row.carriedTokens;
    tally.cost = addCosts(tally.cost, row.cost);
    tally.costIsPartial ||= row.unpricedPrompts > 0;
    tally.estimated ||= basis === "estimated";
    if (row.copied) return;
    if (tally.calls === 0 || tokens > tally.largest.tokens) tally.largest = place;
    tally.calls += 1;
    tally.overBudget += Number(row.overBudget);
    tally.tokens += tokens;
    tally.countsBySize.set(tokens, (tally.countsBySize.get(tokens) ?? 0) + 1);
  }

  /** Ranked by carried tokens. */
  tools(): RankedTool[] {
    return Array.from(this.tallies.values(), ({ countsBySize, ...tally }): RankedTool => {
      const ascending = [...countsBySize].sort(([a], [b]) => a - b);
      const percentile = (percent: number): number | null => {
        let left = Math.ceil((percent * tally.calls) / 100);
        return ascending.find(([, count]) => (left -= count) <= 0)?.[0] ?? null;
      };
      // A result that no prompt holds costs 0, which says nothing of those whose cost is unknown.
      const cost = tally.costIsPartial && tally.cost === 0 ? null : tally.cost;
      return { ...tally, cost, median: percentile(50), p95: percentile(95) };
    }).sort(byCarriedTokens);
  }
}

export function toolDollars({ cost, costIsPartial, estimated }: RankedTool): string {
  return leastDollars(cost, costIsPartial, estimated);
}
