import { shortTokens } from "../../src/analysis/wording";
import { CARRIED } from "../common/explanations";
import { ShareBar } from "../common/share-bar";
import type { Column } from "./data-table";

export function carriedColumn<Row extends { carriedTokens: number }>(
  rows: Row[],
  isEstimate: (row: Row) => boolean,
): Column<Row> {
  const largest = rows.reduce((most, { carriedTokens }) => Math.max(most, carriedTokens), 0);
  return {
    id: "carried",
    name: "Carried",
    note: CARRIED,
    kind: "number",
    width: 144,
    narrowWidth: 88,
    value: (row) => row.carriedTokens,
    cell: (row) => (
      <span class="with-bar">
        <ShareBar value={row.carriedTokens} largest={largest} />
        {shortTokens(row.carriedTokens, row.carriedTokens > 0 && isEstimate(row))}
      </span>
    ),
  };
}
