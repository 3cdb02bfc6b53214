import type { VNode } from "preact";
import type { ThreadProfile } from "../../src/analysis/profile";
import { REPLAY_NOTE } from "../../src/simulate/wording";
import type { Mode } from "../chart/modes";
import { Icon } from "../common/icon";
import { Heading } from "../detail/layout";
import { Button } from "../toolkit";
import { Outcome } from "./outcome";
import { Recommender } from "./recommender";
import { StrategyActions } from "./strategy-actions";
import { StrategyControls } from "./strategy-controls";
import type { Replay } from "../chart/ends";
import type { Controls } from "./use-settings";

interface Props {
  profile: ThreadProfile;
  controls: Controls;
  replay: Replay | null;
  /** The selected one. */
  turn: number;
  mode: Mode;
  onClose: () => void;
}

/** The outcome lies below the controls, so that a warning that comes and goes moves no slider. */
export function WhatIfPanel({ profile, controls, replay, turn, mode, onClose }: Props): VNode {
  return (
    <aside class="what-if" id="what-if" tabIndex={-1} aria-label="What if" data-testid="what-if">
      <div class="what-if-controls">
        <Heading title="What if">
          <span class="actions">
            <Button appearance="icon" label="Close What if" onClick={onClose}>
              <Icon name="close" />
            </Button>
          </span>
        </Heading>
        <Recommender {...controls} thread={profile.thread} />
        <StrategyControls {...controls} profile={profile} />
      </div>
      <div class="what-if-outcome">
        {replay ? (
          <Outcome {...{ profile, replay, turn, mode }} />
        ) : (
          <p>Switch on a strategy to draw its replay over the run.</p>
        )}
        <p class="note">{REPLAY_NOTE} All its figures are estimates.</p>
        {replay && <StrategyActions {...controls} {...{ profile, turn }} />}
      </div>
    </aside>
  );
}
