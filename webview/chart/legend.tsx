import type { VNode } from "preact";
import { USE_NOTE } from "../../src/analysis/use";
import { SERIES_NAMES, SERIES_NOTES, type Series } from "../common/series";
import { Swatch } from "../common/swatch";
import type { End } from "./ends";

interface Props {
  parts: Series[];
  hidden: Series[];
  /** Set when some turn is an estimate. */
  estimateNote: string | undefined;
  hasBreaks: boolean;
  hasGhosts: boolean;
  hasIdleBand: boolean;
  /** The lines of a replay. */
  ends: End[];
  onHidden: (hidden: Series[]) => void;
}

export function Legend(props: Props): VNode {
  const { parts, hidden, estimateNote, hasBreaks, hasGhosts, hasIdleBand, ends, onHidden } = props;
  return (
    <div class="legend" role="group" aria-label="Parts on show" data-testid="legend">
      {ends.map(({ id, name, note, isBound }) => (
        <span key={id} title={`${note} An estimate.`}>
          <span class={isBound ? "curve-key bound" : "curve-key"} /> {name}
        </span>
      ))}
      {hasIdleBand && (
        <span title={USE_NOTE}>
          <span class="idle-key" /> No sign of further use
        </span>
      )}
      {hasGhosts && (
        <span title="Context editing took this out of the prompt before the model read it.">
          <span class="ghost-key" /> Cleared by the provider
        </span>
      )}
      {parts.toReversed().map((part) => {
        const shown = !hidden.includes(part);
        return (
          <button
            key={part}
            aria-pressed={shown}
            title={`${SERIES_NOTES[part] ?? ""} Click to ${shown ? "hide" : "show"}.`.trim()}
            onClick={() => onHidden(shown ? [...hidden, part] : hidden.filter((other) => other !== part))}
          >
            <Swatch part={part} />
            {SERIES_NAMES[part]}
          </button>
        );
      })}
      {hasBreaks && (
        <span title="The turn paid in full for tokens that the turn before had left in the cache.">
          <span class="break-key" /> Cache broke
        </span>
      )}
      {estimateNote && (
        <span title={estimateNote}>
          <span class="estimate-key" /> Estimated turn
        </span>
      )}
    </div>
  );
}
