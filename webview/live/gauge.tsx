import type { VNode } from "preact";
import type { ComposedTurn } from "../../src/analysis/composition";
import { forecastWords, type Forecast } from "../../src/analysis/forecast";
import { PART_NAMES, percent, shortTokens } from "../../src/analysis/wording";
import { PARTS, type Part } from "../../src/model/transcript";
import { limitLabel } from "../chart/limits";
import { isUnreported, turnTotal } from "../common/figures";
import { Icon } from "../common/icon";
import { PartList } from "../common/part-list";
import { Swatch } from "../common/swatch";
import { Painting } from "./painting";
import { asPercent, stackOf } from "./stack";

/** The latest prompt in its window. */
export function Gauge({ turn, budget }: { turn: ComposedTurn; budget: number | null }): VNode {
  const { total, window } = turn;
  const estimated = isUnreported(turn);
  const scale = Math.max(1, total, window ?? budget ?? 0);
  const patches = stackOf(turn, scale).map(({ part, from, to }) => ({
    part,
    left: from,
    right: to,
    bottom: 0,
    top: 1,
  }));
  return (
    <section aria-label="Context window" data-testid="gauge">
      <p class="spread fill" title={`The latest prompt: ${turnTotal(turn)} tokens.`}>
        <span>
          <b>{shortTokens(total, estimated)}</b>{" "}
          <span class="muted">
            {window === null ? "tokens (window unknown)" : `of ${shortTokens(window)} tokens`}
          </span>
        </span>
        {window !== null && <b>{percent(total, window, estimated)}</b>}
      </p>
      <div class={window === null ? "gauge open-ended" : "gauge"}>
        <Painting patches={patches} />
        {budget !== null && budget <= scale && (
          <span class="budget-tick" style={{ left: asPercent(budget / scale) }} />
        )}
      </div>
      {budget !== null && (
        <p class="budget-label small muted">
          <span
            style={{
              left: asPercent(Math.min(1, budget / scale)),
              translate: asPercent(-Math.min(1, budget / scale)),
            }}
          >
            {limitLabel("budget", budget)}
          </span>
        </p>
      )}
    </section>
  );
}

export function Outlook({ forecast }: { forecast: Forecast }): VNode {
  const { outlook, grounds } = forecastWords(forecast);
  return (
    <section aria-label="Outlook" data-testid="forecast">
      <p>
        {forecast.kind === "past" && <Icon name="warning" />} <b>{outlook}</b>
      </p>
      <p class="small muted">{grounds}</p>
    </section>
  );
}

/** Folded to its largest part, so that the chart and the feed fit in a short panel. */
export function Parts({ turn, estimatedParts }: { turn: ComposedTurn; estimatedParts: Part[] }): VNode {
  const { composition, total } = turn;
  const largest = PARTS.reduce((a, b) => (composition[b] > composition[a] ? b : a));
  const estimated = estimatedParts.includes(largest) || isUnreported(turn);
  return (
    <details data-testid="parts">
      <summary>
        Parts{" "}
        <span class="largest-part">
          <Swatch part={largest} /> {PART_NAMES[largest]} {percent(composition[largest], total, estimated)}
        </span>
      </summary>
      <PartList turn={turn} partIsEstimate={(part) => estimatedParts.includes(part)} />
    </details>
  );
}
