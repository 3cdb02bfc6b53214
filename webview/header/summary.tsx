import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ComposedTurn } from "../../src/analysis/composition";
import { headline, type Scope } from "../../src/analysis/headline";
import type { ThreadProfile } from "../../src/analysis/profile";
import { exactTokens, plural, shortTokens, WINDOW_SOURCES } from "../../src/analysis/wording";
import type { Turn } from "../../src/model/transcript";
import { isUnreported, turnTotal } from "../common/figures";
import type { Select } from "../state/subject";
import { CostFigure } from "./cost-figure";

interface Props {
  profile: ThreadProfile;
  runTurns: Turn[];
  peak: ComposedTurn;
  select: Select;
  explainCost: (turn: number) => void;
  scope: Scope;
  /** What the headline leads to. */
  children: ComponentChildren;
}

/** The headline and the key figures. */
export function Summary({ profile, runTurns, peak, scope, select, explainCost, children }: Props): VNode {
  const { sentTokens, sentIsEstimate, overBudgetCount, results } = profile;
  const windowNote = peak.windowSource ? ` The window is ${WINDOW_SOURCES[peak.windowSource]}.` : "";
  return (
    <section class="summary" aria-label="Summary">
      <Headline {...{ profile, scope, select }} />
      {children}
      <ul class="figures" data-testid="figures">
        <li title={`The largest prompt: ${turnTotal(peak)} tokens at turn ${peak.index}.${windowNote}`}>
          Peak <b>{shortTokens(peak.total, isUnreported(peak))}</b>{" "}
          {peak.window === null ? "(window unknown)" : `of ${shortTokens(peak.window)}`}
        </li>
        <li
          title={`All prompts added up, cached parts included: ${exactTokens(sentTokens, sentIsEstimate)} tokens.`}
        >
          Sent <b>{shortTokens(sentTokens, sentIsEstimate)}</b> tokens
        </li>
        <CostFigure profile={profile} runTurns={runTurns} explainCost={explainCost} />
        {results.length > 0 && (
          <li title="On the chart, a triangle marks the first prompt that holds such a result.">
            {overBudgetCount > 0 && <span class="mark-key" />}
            <b class={overBudgetCount > 0 ? "warning" : ""}>{exactTokens(overBudgetCount)}</b> of{" "}
            {plural(results.length, "result")} over budget
          </li>
        )}
      </ul>
    </section>
  );
}

function Headline({ profile, scope, select }: Pick<Props, "profile" | "scope" | "select">): VNode {
  const { text, tool } = useMemo(() => headline(profile, scope), [profile, scope]);
  return (
    <p class="headline" data-testid="headline">
      {text.slice(0, tool?.at)}
      {tool && (
        <>
          <button
            class="link"
            title="Show what this tool returned"
            onClick={() => select({ kind: "tool", tool: tool.name })}
          >
            {tool.name}
          </button>
          {text.slice(tool.at + tool.name.length)}
        </>
      )}
    </p>
  );
}
