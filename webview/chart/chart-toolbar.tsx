import type { VNode } from "preact";
import { exactTokens } from "../../src/analysis/wording";
import { turnSpan } from "../common/figures";
import { Icon } from "../common/icon";
import { Button } from "../toolkit";
import { rangeLength } from "./range";
import type { Scene } from "./scene";

interface Props {
  scene: Scene;
  partsAreHidden: boolean;
  zoomBy: (factor: number) => void;
}

/** Says what the chart leaves out, and holds the zoom controls. */
export function ChartToolbar({ scene: { range, turns, bars, scale }, partsAreHidden, zoomBy }: Props): VNode {
  const zoomed = rangeLength(range) < turns.length;
  const turnsPerBar = bars[0] ? rangeLength(bars[0]) : 1;
  const notes = [
    turnsPerBar > 1 && `Each bar is the largest of ${turnsPerBar} turns`,
    partsAreHidden && "Some parts are hidden",
    scale.offScale.length > 0 && `Off the scale: ${scale.offScale.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <div class="chart-toolbar">
      <span class="chart-title">Tokens per turn</span>
      <span class="clip muted" title={notes} data-testid="chart-notes">
        {notes}
      </span>
      {zoomed && (
        <button class="chip" title="Reset zoom (0)" data-testid="reset-zoom" onClick={() => zoomBy(Infinity)}>
          {turnSpan(range.first, range.last)} of {exactTokens(turns.length)}
          <Icon name="close" />
        </button>
      )}
      <Button appearance="icon" label="Zoom in (+, or drag across the chart)" onClick={() => zoomBy(0.5)}>
        <Icon name="zoomIn" />
      </Button>
      <Button appearance="icon" label="Zoom out (−)" disabled={!zoomed} onClick={() => zoomBy(2)}>
        <Icon name="zoomOut" />
      </Button>
    </div>
  );
}
