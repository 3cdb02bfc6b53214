import type { VNode } from "preact";
import {
  dollars,
  exactTokens,
  percentChange,
  plural,
  runDollars,
  shortTokens,
} from "../../src/analysis/wording";
import type { ThreadProfile } from "../../src/analysis/profile";
import type { Run } from "../../src/simulate/simulate";
import { clearedAndUsed, replayWarnings } from "../../src/simulate/wording";
import { MODES, writeTotal, type Mode } from "../chart/modes";
import { isUnreported } from "../common/figures";
import { Icon } from "../common/icon";
import { endsOf, PENDING, showsReplay, writeFigure, type Replay } from "../chart/ends";

interface Props {
  profile: ThreadProfile;
  replay: Replay;
  /** The selected one. */
  turn: number;
  mode: Mode;
}

/** The replay in figures. With the selected turn's row, it is also the curve's text equivalent. */
export function Outcome({ profile, replay, turn, mode: chartMode }: Props): VNode {
  const { baseline, simulated, strategy, isPending } = replay;
  const ends = endsOf(replay);
  const mode = showsReplay(chartMode) ? chartMode : MODES.context;
  const realTurn = baseline.turns[turn - 1];
  const { unpricedTurns, dollars: realCost } = baseline.cost;

  const row = (
    name: string,
    real: string,
    read: (run: Run) => number | null,
    write: (value: number, estimated: boolean) => string,
  ): VNode => (
    <tr>
      <th scope="row">{name}</th>
      <td>{real}</td>
      {ends.map(({ id, run, isPending, isBound }) => {
        if (!run || isPending) return <td key={id}>{PENDING}</td>;
        const [before, after] = [read(baseline), read(run)];
        if (before === null || after === null) return <td key={id}>unknown</td>;
        return (
          <td key={id} class={isBound ? "bound" : ""}>
            <b>{write(after, true)}</b>{" "}
            <span class={after > before ? "change warning" : "change"}>{percentChange(before, after)}</span>
          </td>
        );
      })}
    </tr>
  );
  // What is still being worked out is not "too many pages".
  const warnings = isPending
    ? replayWarnings({ baseline, simulated }, { ...strategy, page: undefined })
    : replayWarnings(replay, strategy);
  const { cleared, usedLater } = clearedAndUsed(simulated.thread);
  const showsNoLaterUse = cleared > 0 && usedLater === 0 && profile.thread.blocks.some(({ use }) => use);
  const peakIsEstimate = profile.peak !== null && isUnreported(profile.peak);
  return (
    <>
      <div role="status" data-testid="replay-warnings">
        {simulated.thread === baseline.thread && <p class="callout">With these settings, nothing changes.</p>}
        {warnings.map((warning) => (
          <p class="callout warning-callout">
            <Icon name="warning" /> {warning}
          </p>
        ))}
      </div>
      <table class="outcome" data-testid="outcome" aria-label="The replay, estimated" aria-busy={isPending}>
        <thead>
          <tr>
            <td />
            <th scope="col">As it ran</th>
            {ends.map(({ id, name, note, isBound }) => (
              <th key={id} scope="col" title={note} class={isBound ? "bound" : ""}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row("Peak", shortTokens(baseline.peak, peakIsEstimate), ({ peak }) => peak, shortTokens)}
          {row(
            "Sent",
            shortTokens(baseline.sentTokens, profile.sentIsEstimate),
            (run) => run.sentTokens,
            shortTokens,
          )}
          {row("Cost", runDollars(baseline.cost), ({ cost }) => cost.dollars, dollars)}
          {ends.length > 1 && (
            <tr>
              <th scope="row">Turns</th>
              <td>{exactTokens(baseline.turns.length)}</td>
              {ends.map(({ id, run, isPending, isBound }) => (
                <td key={id} class={isBound ? "bound" : ""}>
                  {run && !isPending ? exactTokens(run.turns.length, id !== "replay") : PENDING}
                </td>
              ))}
            </tr>
          )}
          {realTurn && (
            <tr title="The selected turn">
              <th scope="row">Turn {exactTokens(turn)}</th>
              <td>{writeTotal(mode, realTurn)}</td>
              {ends.map((end) => (
                <td key={end.id} class={end.isBound ? "bound" : ""}>
                  {writeFigure(end, { first: turn, last: turn }, mode)}
                </td>
              ))}
            </tr>
          )}
        </tbody>
      </table>
      {showsNoLaterUse && (
        <p class="note">
          There is no sign of later use in {plural(cleared, "cleared result")}. Reading alone leaves none.
        </p>
      )}
      {realCost !== null && unpricedTurns > 0 && (
        <p class="note">The costs leave out {plural(unpricedTurns, "turn")} with no price or usage.</p>
      )}
    </>
  );
}
