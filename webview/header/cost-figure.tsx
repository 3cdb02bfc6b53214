import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { runCost } from "../../src/analysis/cost";
import { costGrounds } from "../../src/analysis/cost-grounds";
import type { ThreadProfile } from "../../src/analysis/profile";
import { plural, runDollars } from "../../src/analysis/wording";
import type { Turn } from "../../src/model/transcript";
import { COST_MAY_BE_HIGHER, missingPrice, missingUsage, priceSource } from "../common/cost-words";

interface Props {
  profile: ThreadProfile;
  /** The turns of all threads. */
  runTurns: Turn[];
  /** Shows why this turn has no cost. */
  explainCost: (turn: number) => void;
}

/** The thread's cost, and the whole run's where there are other threads. */
export function CostFigure({ profile: { cost, turns }, runTurns, explainCost }: Props): VNode {
  const grounds = useMemo(() => costGrounds(runTurns), [runTurns]);
  const whole = useMemo(() => runCost(runTurns), [runTurns]);
  const unpriced = useMemo(() => turns.find((turn) => turn.cost === null), [turns]);
  const gaps = [
    whole.isEstimate && COST_MAY_BE_HIGHER,
    grounds.unpricedModels.length > 0 && missingPrice(grounds),
    grounds.turnsWithoutUsage > 0 && missingUsage(grounds),
  ];
  return (
    <li data-testid="cost" title={gaps.filter(Boolean).join(" ")}>
      Cost <b>{runDollars(cost)}</b>
      {whole.dollars !== null && (
        <>
          {runTurns.length > turns.length && (
            <>
              , whole run <b>{runDollars(whole)}</b>
            </>
          )}{" "}
          at {priceSource(grounds)}
        </>
      )}
      {unpriced && cost.unpricedTurns > 0 && (
        <>
          {" "}
          <button class="link" onClick={() => explainCost(unpriced.index)}>
            ({unpriced.charges.length > 0 ? "no price" : "no usage"}
            {cost.dollars !== null && ` for ${plural(cost.unpricedTurns, "turn")}`})
          </button>
        </>
      )}
    </li>
  );
}
