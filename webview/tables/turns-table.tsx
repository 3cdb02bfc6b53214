import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ComposedTurn } from "../../src/analysis/composition";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import type { ThreadProfile } from "../../src/analysis/profile";
import { EVENT_NAMES, exactTokens } from "../../src/analysis/wording";
import { PARTS } from "../../src/model/transcript";
import { MODES, presentSeries, writeTotal, type Mode } from "../chart/modes";
import { SERIES_NAMES, SERIES_NOTES, type Series } from "../common/series";
import type { Select, Subject } from "../state/subject";
import { DataTable, type Column, type Sorting } from "./data-table";

interface Props extends Sorting {
  profile: ThreadProfile;
  mode: Mode;
  subject: Subject;
  partIsEstimate: PartIsEstimate;
  select: Select;
}

const INDEX: Column<ComposedTurn> = {
  id: "turn",
  name: "Turn",
  kind: "number",
  width: 64,
  value: ({ index }) => index,
  cell: ({ index }) => exactTokens(index),
};

function totalColumn(id: string, name: string, mode: Mode): Column<ComposedTurn> {
  return {
    id,
    name,
    kind: "number",
    width: 92,
    value: (turn) => mode.total(turn) ?? -1,
    cell: (turn) => writeTotal(mode, turn),
  };
}

function seriesColumn(series: Series, mode: Mode, partIsEstimate: PartIsEstimate): Column<ComposedTurn> {
  const part = PARTS.find((candidate) => candidate === series);
  return {
    id: series,
    name: SERIES_NAMES[series],
    note: SERIES_NOTES[series],
    kind: "number",
    width: Math.max(100, 32 + 6.5 * SERIES_NAMES[series].length),
    value: (turn) => mode.split(turn)[series] ?? -1,
    cell(turn) {
      if (mode.total(turn) === null) return "unknown";
      const value = mode.split(turn)[series] ?? 0;
      return mode.write(
        value,
        value > 0 && (part ? partIsEstimate(part, [turn]) : mode.isEstimate(turn, series)),
      );
    },
  };
}

function eventsColumn({ cacheBreaks }: ThreadProfile): Column<ComposedTurn> {
  const broken = new Set(cacheBreaks.map(({ turn }) => turn));
  const eventsOf = ({ index, events, unexplainedTokens }: ComposedTurn): string =>
    [
      ...(broken.has(index) ? ["Cache broke"] : []),
      ...events.map((event) => EVENT_NAMES[event]),
      ...(unexplainedTokens ? ["Unexplained change"] : []),
    ].join(", ");
  return { id: "events", name: "Events", kind: "text", width: 210, value: eventsOf, cell: eventsOf };
}

function columnsFor(
  profile: ThreadProfile,
  mode: Mode,
  partIsEstimate: PartIsEstimate,
): Column<ComposedTurn>[] {
  const { turns } = profile;
  const known = [MODES.cost, MODES.latency].filter(({ total }) => turns.some((turn) => total(turn) !== null));
  const stack = mode.stack.length > 1 ? presentSeries(mode, turns).toReversed() : [];
  return [
    INDEX,
    totalColumn("total", "Total", MODES.context),
    ...known.map((other) => totalColumn(other.id, other.name, other)),
    ...stack.map((series) => seriesColumn(series, mode, partIsEstimate)),
    eventsColumn(profile),
  ];
}

/** The chart's data as a table. */
export function TurnsTable({ profile, mode, subject, partIsEstimate, select, ...sorting }: Props): VNode {
  const columns = useMemo(() => columnsFor(profile, mode, partIsEstimate), [profile, mode, partIsEstimate]);
  return (
    <DataTable
      // The same column sorts differently in another mode.
      key={mode.id}
      id="turns"
      label={mode.title}
      columns={columns}
      rows={profile.turns}
      selected={subject.kind === "turn" ? subject.turn : undefined}
      onSelect={({ index }) => select({ kind: "turn", turn: index })}
      {...sorting}
    />
  );
}
