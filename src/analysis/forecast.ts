// How long a run can go on at its present rate. Always an estimate.
import type { ContextEvent } from "../model/transcript";
import type { ComposedTurn } from "./composition";
import { plural, shortTokens } from "./wording";

export type Forecast =
  | { kind: "noBudget" }
  | { kind: "past"; byTokens: number; estimated: boolean }
  /** There is only one turn since the start, or since the context was last cut. */
  | { kind: "tooEarly" }
  | { kind: "notGrowing"; overTurns: number }
  /** `turnsLeft` more prompts would fit in the budget. */
  | { kind: "growing"; turnsLeft: number; tokensPerTurn: number; overTurns: number };

type MeasuredTurn = Pick<ComposedTurn, "total" | "events" | "reportedInputTokens">;

const MOST_STEPS = 10;
const PRUNING: ContextEvent[] = ["clearing", "trimming", "inferredDrop"];
/** An agent that prunes this often in the recent turns does so by habit, and the pruning is part of its rate. */
const HABITUAL_PRUNINGS = 3;

export function forecast(turns: MeasuredTurn[], budget: number | null): Forecast {
  const recent = sinceLastCut(turns.slice(-MOST_STEPS - 1));
  const [first, last] = [recent[0], recent.at(-1)];
  if (budget === null) return { kind: "noBudget" };
  if (last && last.total > budget)
    return { kind: "past", byTokens: last.total - budget, estimated: last.reportedInputTokens === null };
  if (!first || !last || first === last) return { kind: "tooEarly" };

  const overTurns = recent.length - 1;
  const growth = last.total - first.total;
  if (growth <= 0) return { kind: "notGrowing", overTurns };
  const turnsLeft = Math.floor(((budget - last.total) * overTurns) / growth);
  return { kind: "growing", turnsLeft, tokensPerTurn: growth / overTurns, overTurns };
}

function sinceLastCut(turns: MeasuredTurn[]): MeasuredTurn[] {
  const prunes = (event: ContextEvent): boolean => PRUNING.includes(event);
  const isHabit = turns.filter(({ events }) => events.some(prunes)).length >= HABITUAL_PRUNINGS;
  const cut = turns.findLastIndex(({ events }) => events.some((event) => !(isHabit && prunes(event))));
  return turns.slice(Math.max(0, cut));
}

/** The outlook in a few words, and what it rests on. */
export function forecastWords(outlook: Forecast): { outlook: string; grounds: string } {
  const lastTurns = (count: number): string => `the last ${count === 1 ? "turn" : plural(count, "turn")}`;
  switch (outlook.kind) {
    case "noBudget":
      return {
        outlook: "Context budget unknown",
        grounds: "It is a share of a window that is unknown. Set it in tokens to see the turns left.",
      };
    case "past":
      return {
        outlook: "Past the context budget",
        grounds: `By ${shortTokens(outlook.byTokens, outlook.estimated)} tokens.`,
      };
    case "tooEarly":
      return { outlook: "No rate yet", grounds: "One more turn is needed to estimate the turns left." };
    case "notGrowing":
      return { outlook: "Not growing", grounds: `No net growth over ${lastTurns(outlook.overTurns)}.` };
    case "growing": {
      const rate = shortTokens(Number(outlook.tokensPerTurn.toFixed(1)));
      return {
        outlook:
          outlook.turnsLeft === 0
            ? "The next turn may pass the budget"
            : `~${plural(outlook.turnsLeft, "turn")} left in the budget`,
        grounds: `Estimated at +${rate} tokens a turn, the rate over ${lastTurns(outlook.overTurns)}.`,
      };
    }
  }
}
