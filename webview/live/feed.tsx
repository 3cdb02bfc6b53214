import type { VNode } from "preact";
import type { LiveResult } from "../../src/analysis/live-results";
import type { LiveSummary } from "../../src/analysis/live-summary";
import { exactTokens, shortTokens } from "../../src/analysis/wording";
import { OPEN_HOME, type ToolHome } from "../../src/view/protocol";
import { summarizeArguments } from "../common/arguments";
import { carriedDollars } from "../common/cost-words";
import { isEstimate, severity } from "../common/figures";
import { Icon } from "../common/icon";
import { post } from "./editor";
import { resultLink } from "./result-link";

interface RowProps {
  result: LiveResult;
  showsCost: boolean;
  home: ToolHome | undefined;
}

export function Feed({
  summary,
  toolHomes,
}: {
  summary: LiveSummary;
  toolHomes: Map<string, ToolHome>;
}): VNode {
  const { feed, resultCount, overBudgetCount } = summary;
  return (
    <details open>
      <summary>Tool results</summary>
      <p class="small muted" data-testid="feed-count">
        {resultCount === 0
          ? "None yet."
          : `${exactTokens(overBudgetCount)} of ${exactTokens(resultCount)} over budget`}
        {feed.length < resultCount && ` · latest ${feed.length} shown`}
      </p>
      <ul class="feed">
        {feed.map((result) => (
          <FeedRow
            key={`${result.threadId}#${result.blockId}`}
            result={result}
            showsCost={summary.cost.dollars !== null}
            home={toolHomes.get(result.tool)}
          />
        ))}
      </ul>
    </details>
  );
}

function FeedRow({ result, showsCost, home }: RowProps): VNode {
  const { tool, tokens, budget, overBudget, argumentsPreview } = result;
  return (
    <li data-testid="feed-row" data-over-budget={overBudget ? "true" : undefined}>
      <button class="result" {...resultLink(result)}>
        <span class="clip">{tool}</span>
        <span class="number">
          {overBudget && <Icon name={severity(result)} />} {shortTokens(tokens, isEstimate(result))}
        </span>
        <span class="clip small muted">{summarizeArguments(argumentsPreview)}</span>
        <span class="number small muted">
          {origin(result)}
          {showsCost && ` · ${costSoFar(result)}`}
        </span>
      </button>
      {overBudget && (
        <p class="caption small">
          <span class="muted">Over its budget of {shortTokens(budget)}</span>
          {home && (
            <button
              class="link"
              title={`Open the ${home} of ${tool}`}
              onClick={() => post({ type: "openHandler", tool })}
            >
              {OPEN_HOME[home]}
            </button>
          )}
        </p>
      )}
    </li>
  );
}

function origin({ inMainThread, turn, isError }: LiveResult): string {
  const mainPlace = turn > 0 ? `turn ${exactTokens(turn)}` : "earlier";
  return (isError ? "failed · " : "") + (inMainThread ? mainPlace : "other thread");
}

function costSoFar(result: LiveResult): string {
  if (result.cost === null) return "cost unknown";
  return carriedDollars(result.cost, isEstimate(result), result.costIsPartial);
}
