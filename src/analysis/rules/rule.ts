import type { Block, Part } from "../../model/transcript";
import { addCosts } from "../block-costs";
import type { Budgets } from "../budgets";
import { promptCount } from "../composition";
import type { ThreadProfile } from "../profile";
import type { ResultProfile } from "../results";
import { exactTokens } from "../wording";

export interface Rule {
  /** Stable. docs/rules.md has a section for each. */
  id: string;
  title: string;
  /** Goes on from "Ignore it". */
  ignore: string;
  /** Takes time in step with the blocks and turns. */
  find(run: Run): Fault[];
}

export interface Run extends ThreadProfile {
  budgets: Budgets;
  /** Only for the wording of a remedy. For a recording of a known agent, that of the agent's own log. */
  format: string;
}

export interface Fault extends Remedy {
  severity: "error" | "warning" | "info";
  /** Names tools, and quotes nothing else from the transcript. */
  message: string;
  turn: number;
  block?: Block | undefined;
  tool?: string | undefined;
  atStake: Stake;
  /** Its rank, where that is not the tokens at stake. */
  weight?: number;
  /** The window from its start to its end, in equal steps. */
  strip?: StripCell[];
}

export type StripCell = Part | "task";

export interface Remedy {
  remedy: string;
  copy?: CopyLine[] | undefined;
}

export interface CopyLine {
  /** The file that it goes into. */
  where: string;
  text: string;
}

export interface Stake {
  tokens: number;
  /** Whether `tokens` is one. */
  isEstimate: boolean;
  /** US dollars: a share of the bill, so always an estimate. Null when unknown. */
  cost: number | null;
}

export function addStakes(stakes: Stake[]): Stake {
  return stakes.reduce<Stake>(
    (sum, { tokens, isEstimate, cost }) => ({
      tokens: sum.tokens + tokens,
      isEstimate: sum.isEstimate || isEstimate,
      cost: addCosts(sum.cost, cost),
    }),
    { tokens: 0, isEstimate: false, cost: null },
  );
}

/** Of a result or a definition. */
export function carried(item: Pick<ResultProfile, "carriedTokens" | "cost" | "basis">): Stake {
  return { tokens: item.carriedTokens, isEstimate: item.basis === "estimated", cost: item.cost };
}

export function carriedBlock({ costOf }: Run, block: Block): Stake {
  return carried({
    carriedTokens: block.tokens * promptCount(block),
    cost: costOf(block),
    basis: block.basis,
  });
}

export function atResult({ turn, block, tool }: ResultProfile): Pick<Fault, "turn" | "block" | "tool"> {
  return { turn, block, tool };
}

export function sizeText({ tokens, basis }: Pick<Block, "tokens" | "basis">): string {
  return `${exactTokens(tokens, basis === "estimated")} tokens`;
}
