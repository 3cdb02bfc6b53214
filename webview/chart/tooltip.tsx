import type { VNode } from "preact";
import type { CacheBreak } from "../../src/analysis/cache-breaks";
import { EVENT_NAMES, exactTokens, plural } from "../../src/analysis/wording";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import { breakWords, turnDollars } from "../common/cost-words";
import { budgetMultiple, clearedWords, isEstimate, turnSpan, turnTotal } from "../common/figures";
import { PartList } from "../common/part-list";
import { SeriesList } from "../common/series-list";
import { writeFigure, type End } from "./ends";
import type { Bar } from "./bars";
import type { Mark } from "./marks";
import { MODES, writeTotal } from "./modes";
import type { Scene } from "./scene";
import type { Hover } from "./use-pointer";

interface Props {
  hover: Hover;
  scene: Scene;
  ends: End[];
  chartWidth: number;
  partIsEstimate: PartIsEstimate;
}

const OFFSET = 16;
const MOST_RESULTS = 5;
const MOST_BREAKS = 2;

export function Tooltip({ hover: { x, bar, mark, breakMark }, chartWidth, ...rest }: Props): VNode {
  const side = x > chartWidth / 2 ? { right: `${chartWidth - x + OFFSET}px` } : { left: `${x + OFFSET}px` };
  return (
    <div class="tooltip" role="tooltip" style={side}>
      {mark && <MarkSummary mark={mark} />}
      {breakMark && <BreakSummary breaks={breakMark.breaks} />}
      {!mark && !breakMark && <BarSummary bar={bar} {...rest} />}
    </div>
  );
}

function BarSummary({
  bar,
  scene,
  ends,
  partIsEstimate,
}: Pick<Props, "scene" | "ends" | "partIsEstimate"> & { bar: Bar }): VNode {
  const { turn, first, last } = bar;
  const { mode, cacheBreaks } = scene;
  const breaks = cacheBreaks.filter((other) => first <= other.turn && other.turn <= last);
  const events = new Set(scene.turns.slice(first - 1, last).flatMap((other) => other.events));
  return (
    <>
      <p class="spread">
        <b>Turn {exactTokens(turn.index)}</b>
        <b>{turnTotal(turn)} tokens</b>
      </p>
      {last > first && <p class="muted">The largest of {turnSpan(first, last)}</p>}
      {events.size > 0 && <p class="muted">{[...events].map((event) => EVENT_NAMES[event]).join(", ")}</p>}
      {turn.appliedEdits && <p class="muted">Cleared by the provider: {clearedWords(turn.appliedEdits)}</p>}
      {ends.map((end) => (
        <p key={end.id} class="spread">
          <span>
            <span class={end.isBound ? "curve-key bound" : "curve-key"} /> {end.name}
            {last > first && ", largest"}
          </span>
          <b>{writeFigure(end, bar, mode)}</b>
        </p>
      ))}
      {mode.id === "context" && <PartList turn={turn} partIsEstimate={partIsEstimate} />}
      {mode.id !== "context" && mode.stack.length > 1 && <SeriesList mode={mode} turn={turn} />}
      {mode.id === "cache" && mode.total(turn) === null && <p class="muted">No cache figures</p>}
      <p class="spread">
        <span>Cost {turnDollars(turn)}</span>
        {(turn.latencyMs !== null || mode.id === "latency") && (
          <span>Latency {writeTotal(MODES.latency, turn)}</span>
        )}
      </p>
      <BreakSummary breaks={breaks} />
    </>
  );
}

function BreakSummary({ breaks }: { breaks: CacheBreak[] }): VNode {
  return (
    <>
      {breaks.slice(0, MOST_BREAKS).map((cacheBreak) => (
        <p key={cacheBreak.turn}>
          <span class="break-key" /> <b>Cache broke at turn {exactTokens(cacheBreak.turn)}:</b>{" "}
          {breakWords(cacheBreak)}
        </p>
      ))}
      {breaks.length > MOST_BREAKS && <p class="muted">and {breaks.length - MOST_BREAKS} more</p>}
    </>
  );
}

function MarkSummary({ mark: { results } }: { mark: Mark }): VNode {
  return (
    <>
      <p>
        <b>{plural(results.length, "result")} over budget</b>
      </p>
      {results.slice(0, MOST_RESULTS).map((result) => (
        <p key={result.key} class="spread">
          <span class="clip">{result.tool}</span>
          <span class="number">
            {exactTokens(result.tokens, isEstimate(result))}{" "}
            <span class="muted">{budgetMultiple(result)}</span>
          </span>
        </p>
      ))}
      {results.length > 1 && <p class="muted">Each click selects the next, largest first.</p>}
    </>
  );
}
