import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import { useSize } from "../common/use-size";
import { anchorTurn, type Select, type Subject } from "../state/subject";
import type { Change } from "../state/view-state";
import { bandOf } from "./band";
import { ChartToolbar } from "./chart-toolbar";
import { ghostOf } from "./ghosts";
import { KEY_HELP, selectionForKey, ZOOM_FACTORS } from "./keys";
import { Legend } from "./legend";
import { presentSeries } from "./modes";
import { NoData } from "./no-data";
import { fitRange, rangeLength, scaleRange, type TurnRange } from "./range";
import type { Highlight } from "./scene";
import { Tooltip } from "./tooltip";
import { usePlot } from "./use-plot";
import { usePointer } from "./use-pointer";
import { useScene, type SceneInputs } from "./use-scene";

interface Props extends SceneInputs {
  subject: Subject;
  partIsEstimate: PartIsEstimate;
  select: Select;
  change: Change;
}

export function ChartPanel(props: Props): VNode {
  const { profile, subject, range, mode, hiddenParts, replay, partIsEstimate, select, change } = props;
  const { thread, turns, results, cacheBreaks } = profile;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(frame);

  const present = useMemo(() => presentSeries(mode, turns), [mode, turns]);
  const unknownTurns = useMemo(() => turns.filter((turn) => mode.total(turn) === null).length, [mode, turns]);
  const hasEstimates = useMemo(
    () => turns.some((turn) => mode.total(turn) !== null && mode.isEstimate(turn)),
    [mode, turns],
  );
  const hasData = unknownTurns < turns.length;
  const { scene, curves } = useScene(props, present, size.width);
  const hasGhosts = useMemo(() => turns.some((turn) => ghostOf({ turn }, mode) > 0), [mode, turns]);
  const ends = hasData ? curves.map(({ end }) => end) : [];
  const highlight = useMemo<Highlight>(
    () => ({
      turn: subject.kind === "turn" ? subject.turn.index : null,
      blockId: subject.kind === "block" ? subject.block.id : null,
      band: bandOf(thread, subject),
    }),
    [thread, subject],
  );

  const zoom = (to: TurnRange): void =>
    change({ zoom: rangeLength(fitRange(to, turns.length)) < turns.length ? to : null });
  const zoomBy = (factor: number): void => {
    if (factor === Infinity) {
      change({ zoom: null });
      return;
    }
    const anchor = anchorTurn(subject) ?? 0;
    const pivot = anchor >= range.first && anchor <= range.last ? anchor : (range.first + range.last) >> 1;
    zoom(scaleRange(range, factor, pivot, turns.length));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const factor = ZOOM_FACTORS[event.key];
    const selection = selectionForKey(event.key, profile, subject, range);
    if (factor) zoomBy(factor);
    else if (selection) select(selection);
    else return;
    event.preventDefault();
  };

  const picture = usePlot(canvas, { scene, size, results, highlight, curves });
  const { hover, drag, handlers } = usePointer(picture, select, zoom);
  const shade = drag ?? (hover && !hover.mark ? picture.current?.geometry.slot(hover.bar) : null);
  return (
    <section class="chart" aria-label="Chart">
      <ChartToolbar
        scene={scene}
        partsAreHidden={scene.parts.length < present.length}
        unknownTurns={unknownTurns}
        replayIsHidden={replay !== null && curves.length === 0}
        onMode={(id) => change({ mode: id })}
        zoomBy={zoomBy}
      />
      <div class="plot" ref={frame}>
        <canvas
          ref={canvas}
          class={!hasData ? "blank" : hover?.mark || hover?.breakMark ? "pointing" : ""}
          data-testid="chart"
          tabIndex={0}
          role="application"
          aria-label={`${mode.title}. ${KEY_HELP}`}
          onKeyDown={onKeyDown}
          {...handlers}
        />
        {!hasData && <NoData mode={mode} turns={turns} />}
        {shade && (
          <div
            class={drag ? "shade dragged" : "shade"}
            style={{ left: `${shade.left}px`, width: `${shade.width}px` }}
          />
        )}
        {hover && (
          <Tooltip
            hover={hover}
            scene={scene}
            ends={ends}
            chartWidth={size.width}
            partIsEstimate={partIsEstimate}
          />
        )}
      </div>
      <Legend
        parts={present}
        hidden={hiddenParts}
        estimateNote={hasEstimates ? mode.estimateNote : undefined}
        hasBreaks={hasData && cacheBreaks.length > 0}
        hasGhosts={hasGhosts}
        hasIdleBand={highlight.band?.idleFrom !== undefined && scene.parts.includes("toolResults")}
        ends={ends}
        onHidden={(hidden) => change({ hiddenParts: hidden })}
      />
    </section>
  );
}
