import type { VNode } from "preact";
import type { LiveTurn } from "../../src/analysis/live-summary";
import { shortTokens } from "../../src/analysis/wording";
import { limitLabel } from "../chart/limits";
import { isUnreported, severity, turnSpan } from "../common/figures";
import { post } from "./editor";
import { Painting } from "./painting";
import { resultLink } from "./result-link";
import { asPercent, stackOf } from "./stack";

/** A short run fills the chart from the left, with bars that are not too wide. */
const LEAST_SLOTS = 16;
/** With more bars than this, gaps would be uneven or unseen. */
const MOST_SPACED_BARS = 36;
/** The budget's line is drawn if the tallest bar then still fills this much of the height. */
const LEAST_BAR_SHARE = 0.5;

export function TurnChart({ turns, budget }: { turns: LiveTurn[]; budget: number | null }): VNode {
  const tallest = turns.reduce((a, b) => (b.total > a.total ? b : a));
  const line = budget !== null && budget * LEAST_BAR_SHARE <= tallest.total ? budget : null;
  const scale = Math.max(1, tallest.total, line ?? 0);
  const slots = Math.max(LEAST_SLOTS, turns.length);
  const barWidth = slots > MOST_SPACED_BARS ? 1 : 0.84;
  const patches = turns.flatMap((turn, slot) =>
    stackOf(turn, scale).map(({ part, from, to }) => ({
      part,
      left: slot / slots,
      right: (slot + barWidth) / slots,
      bottom: from,
      top: to,
    })),
  );
  return (
    <details open>
      <summary>Turns</summary>
      <div class="turn-chart" data-testid="turn-chart">
        <Painting patches={patches} />
        {line !== null && (
          <span
            class="budget-line"
            title={limitLabel("budget", line)}
            style={{ bottom: asPercent(line / scale) }}
          />
        )}
        {turns.map(
          ({ index, total, mark }, slot) =>
            mark && (
              <button
                key={index}
                class={`mark ${severity(mark)}`}
                data-testid="turn-mark"
                style={{ left: asPercent((slot + barWidth / 2) / slots), bottom: asPercent(total / scale) }}
                {...resultLink(mark)}
              />
            ),
        )}
      </div>
      <p class="caption small">
        <span class="muted">
          Up to {shortTokens(tallest.total, isUnreported(tallest))} in{" "}
          {turnSpan(turns[0]?.index ?? 1, turns.at(-1)?.index ?? 1)}
        </span>
        <button class="link" onClick={() => post({ type: "openChart" })}>
          Open chart
        </button>
      </p>
    </details>
  );
}
