import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ComposedTurn } from "../../src/analysis/composition";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import { EVENT_NAMES, exactTokens, PART_NAMES } from "../../src/analysis/wording";
import { presentParts } from "../chart/bars";
import { PART_NOTES } from "../common/explanations";
import { turnTotal } from "../common/figures";
import type { Select, Subject } from "../state/subject";
import { DataTable, type Column, type Sorting } from "./data-table";

interface Props extends Sorting {
  turns: ComposedTurn[];
  subject: Subject;
  partIsEstimate: PartIsEstimate;
  select: Select;
}

const eventsOf = ({ events }: ComposedTurn): string => events.map((event) => EVENT_NAMES[event]).join(", ");

/** The chart's data as a table. */
export function TurnsTable({ turns, subject, partIsEstimate, select, ...sorting }: Props): VNode {
  const columns = useMemo<Column<ComposedTurn>[]>(
    () => [
      {
        id: "turn",
        name: "Turn",
        kind: "number",
        width: 64,
        value: ({ index }) => index,
        cell: ({ index }) => exactTokens(index),
      },
      { id: "total", name: "Total", kind: "number", width: 88, value: ({ total }) => total, cell: turnTotal },
      ...presentParts(turns)
        .toReversed()
        .map<Column<ComposedTurn>>((part) => ({
          id: part,
          name: PART_NAMES[part],
          note: PART_NOTES[part],
          kind: "number",
          width: 32 + 6.5 * PART_NAMES[part].length,
          value: ({ composition }) => composition[part],
          cell: (turn) =>
            exactTokens(turn.composition[part], turn.composition[part] > 0 && partIsEstimate(part, [turn])),
        })),
      { id: "events", name: "Events", kind: "text", width: 210, value: eventsOf, cell: eventsOf },
    ],
    [turns, partIsEstimate],
  );
  return (
    <DataTable
      id="turns"
      label="Tokens per turn"
      columns={columns}
      rows={turns}
      selected={subject.kind === "turn" ? subject.turn : undefined}
      onSelect={({ index }) => select({ kind: "turn", turn: index })}
      {...sorting}
    />
  );
}
