import type { VNode } from "preact";
import { PART_NAMES } from "../../src/analysis/wording";
import type { Part } from "../../src/model/transcript";
import { PART_NOTES } from "../common/explanations";
import { Swatch } from "../common/swatch";

interface Props {
  parts: Part[];
  hidden: Part[];
  hasEstimates: boolean;
  onHidden: (hidden: Part[]) => void;
}

export function Legend({ parts, hidden, hasEstimates, onHidden }: Props): VNode {
  return (
    <div class="legend" role="group" aria-label="Parts on show" data-testid="legend">
      {parts.toReversed().map((part) => {
        const shown = !hidden.includes(part);
        return (
          <button
            key={part}
            aria-pressed={shown}
            title={`${PART_NOTES[part] ?? ""} Click to ${shown ? "hide" : "show"}.`.trim()}
            onClick={() => onHidden(shown ? [...hidden, part] : hidden.filter((other) => other !== part))}
          >
            <Swatch part={part} />
            {PART_NAMES[part]}
          </button>
        );
      })}
      {hasEstimates && (
        <span title="The file has no count from the provider for these turns.">
          <span class="estimate-key" /> Estimated turn
        </span>
      )}
    </div>
  );
}
