import type { VNode } from "preact";
import type { ComposedTurn } from "../../src/analysis/composition";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import { exactTokens, PART_NAMES, percent } from "../../src/analysis/wording";
import { PARTS } from "../../src/model/transcript";
import { PART_NOTES } from "./explanations";
import { isUnreported } from "./figures";
import { Swatch } from "./swatch";

/** A turn's parts, largest first. */
export function PartList({
  turn,
  partIsEstimate,
}: {
  turn: ComposedTurn;
  partIsEstimate: PartIsEstimate;
}): VNode {
  const { composition, total } = turn;
  const parts = PARTS.filter((part) => composition[part] > 0).sort((a, b) => composition[b] - composition[a]);
  return (
    <ul class="parts">
      {parts.map((part) => {
        const estimated = partIsEstimate(part, [turn]);
        return (
          <li key={part} title={PART_NOTES[part] ?? ""}>
            <Swatch part={part} />
            <span class="clip">{PART_NAMES[part]}</span>
            <span class="number">{exactTokens(composition[part], estimated)}</span>
            <span class="number muted">
              {percent(composition[part], total, estimated || isUnreported(turn))}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
