import type { LiveResult } from "../../src/analysis/live-results";
import { exactTokens } from "../../src/analysis/wording";
import { isEstimate } from "../common/figures";
import { post } from "./editor";

/** The attributes of a button that selects a result in the full chart. */
export function resultLink(result: LiveResult): { title: string; onClick: () => void } {
  const { tool, tokens, overBudget, budget, threadId, blockId } = result;
  const over = overBudget ? `, over its budget of ${exactTokens(budget)}` : "";
  return {
    title: `${tool} returned ${exactTokens(tokens, isEstimate(result))} tokens${over}. Show it in the chart.`,
    onClick: () => post({ type: "openResult", threadId, blockId }),
  };
}
