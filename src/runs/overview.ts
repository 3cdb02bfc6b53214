// Totals and the best actions across runs, for the command line and the editor.
import { Adviser, type Advice } from "../advice/advise";
import { addCosts } from "../analysis/block-costs";
import { DEFAULT_BUDGETS, type Budgets } from "../analysis/budgets";
import type { Copies } from "../analysis/own-turns";
import { turnRows, type TurnRow } from "../analysis/run-rows";
import type { Transcript } from "../model/transcript";

const MOST_ACTIONS = 3;

export interface Totals {
  turns: number;
  sentTokens: number;
  /** A lower bound if `costIsEstimate`. */
  cost: number | null;
  costIsEstimate: boolean;
}

export interface OverviewFigures {
  totals: Totals;
  advice: Advice;
}

/** Takes runs one at a time, and keeps only sums. */
export class Overview {
  private readonly adviser = new Adviser(DEFAULT_BUDGETS);
  private totals = totalsOf([]);

  /** Gives the run's turns, with those marked that another run has counted. */
  add(transcript: Transcript, budgets: Budgets, copies: Copies[]): TurnRow[] {
    const rows = turnRows(transcript, budgets, copies);
    this.adviser.add(transcript, copies, budgets);
    this.totals = totalsOf([this.totals, totalsOfTurns(rows.filter(({ copied }) => !copied))]);
    return rows;
  }

  figures(): OverviewFigures {
    const advice = this.adviser.advice();
    return { totals: this.totals, advice: { ...advice, actions: advice.actions.slice(0, MOST_ACTIONS) } };
  }
}

export const totalsOfTurns = (rows: TurnRow[]): Totals =>
  totalsOf(
    rows.map(({ tokens, cost, costIsEstimate }) => ({
      turns: 1,
      sentTokens: tokens,
      cost,
      costIsEstimate: costIsEstimate || cost === null,
    })),
  );

export const totalsOf = (parts: Totals[]): Totals =>
  parts.reduce(
    (sum, part) => ({
      turns: sum.turns + part.turns,
      sentTokens: sum.sentTokens + part.sentTokens,
      cost: addCosts(sum.cost, part.cost),
      costIsEstimate: sum.costIsEstimate || part.costIsEstimate,
    }),
    { turns: 0, sentTokens: 0, cost: null, costIsEstimate: false },
  );
