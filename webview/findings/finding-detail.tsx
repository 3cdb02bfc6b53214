import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunFinding } from "../../src/analysis/findings";
import type { FindingGroup } from "../../src/analysis/rules/groups";
import { plural } from "../../src/analysis/wording";
import { LineToCopy } from "../common/line-to-copy";
import { StakeCells } from "./stake-cells";
import { WindowStrip } from "./window-strip";

interface Props {
  group: FindingGroup;
  /** The one of the group that is told in full. */
  finding: RunFinding;
  show: (finding: RunFinding) => void;
}

const [FIRST_PLACES, MORE_PLACES] = [3, 100];

export function FindingDetail({ group, finding, show }: Props): VNode {
  const { rule, place, message, remedy, copy = [], strip } = finding;
  return (
    <div class="finding-detail" data-testid="finding-detail">
      <p>
        {place.turn > 0 && `Turn ${place.turn}: `}
        {message}
      </p>
      {strip && <WindowStrip strip={strip} />}
      {(group.findings.length > 1 || finding.target !== undefined) && (
        <Places {...{ group, finding, show }} />
      )}
      <p>
        <b>Remedy.</b> {remedy}
      </p>
      {copy.map((line) => (
        <LineToCopy key={line.text} {...line} />
      ))}
      <p class="muted">
        <b>Ignore it</b> {group.ignore} <span class="tag">{rule}</span>
      </p>
    </div>
  );
}

/** A click on a file or command steps through its findings. */
function Places({ group, finding, show }: Props): VNode {
  const [limit, setLimit] = useState(FIRST_PLACES);
  const { places } = group;
  return (
    <div class="finding-places" data-testid="finding-places">
      {places.slice(0, limit).map(({ target, findings, atStake }, position) => {
        const at = findings.indexOf(finding);
        const turn = `turn ${findings[0]?.place.turn}`;
        return (
          <button
            key={position}
            class="finding-row"
            aria-current={at >= 0}
            title={target ?? ""}
            onClick={() => show(findings[(at + 1) % findings.length] ?? finding)}
          >
            <span class="finding-name">
              {target !== undefined && (
                <span class="finding-target clip">
                  <bdi>{target}</bdi>
                </span>
              )}
              <span class={target === undefined ? "" : "muted"}>
                {findings.length === 1
                  ? turn
                  : at >= 0
                    ? `${at + 1} of ${findings.length}`
                    : `×${findings.length}`}
              </span>
            </span>
            <StakeCells stake={atStake} />
          </button>
        );
      })}
      {places.length > limit && (
        <button class="link" onClick={() => setLimit(limit + MORE_PLACES)}>
          {plural(places.length - limit, "more place")}
        </button>
      )}
    </div>
  );
}
