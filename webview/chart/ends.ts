import type { ComposedTurn } from "../../src/analysis/composition";
import type { Run, Simulation } from "../../src/simulate/simulate";
import type { Strategy } from "../../src/simulate/strategy";
import type { Mode } from "./modes";
import type { TurnRange } from "./range";

export interface Replay extends Simulation {
  strategy: Strategy;
  /** While this is set, `expected` and `allPagesRead` are those of an earlier strategy, or absent. */
  isPending: boolean;
}

/** A replay: with paging, the expected one or an end of its range. */
export interface End {
  id: "expected" | "replay" | "allPages";
  /** One of the two ends beside the expected figure. */
  isBound: boolean;
  name: string;
  note: string;
  /** Absent until it has first been worked out. */
  run: (Run & { realTurns?: number[] }) | undefined;
  /** Its run is that of an earlier strategy. */
  isPending: boolean;
}

/** The one to go by comes first. */
export function endsOf({ simulated, expected, allPagesRead, isPending }: Replay): End[] {
  const plain = { id: "replay", run: simulated, isPending: false } as const;
  if (!expected && !isPending)
    return [{ ...plain, isBound: false, name: "What if", note: "The run, replayed." }];
  const ends: End[] = [
    {
      id: "expected",
      isBound: false,
      name: "Expected",
      note: "One further call wherever the agent used text beyond a first page.",
      run: expected,
      isPending,
    },
    { ...plain, isBound: true, name: "First pages", note: "The first page was always enough." },
    {
      id: "allPages",
      isBound: true,
      name: "All pages",
      note: "The agent read every page.",
      run: allPagesRead,
      isPending,
    },
  ];
  return ends.filter((end) => end.run !== undefined || end.isPending);
}

/** A replay has no latency, and no cache figures from the provider. */
export const showsReplay = ({ id }: Mode): boolean => id === "context" || id === "cost";

/**
 * The largest figure among these real turns, as a bar shows it. Where one real turn became several calls, it has
 * the largest of their prompts, and the sum of their costs.
 */
export function figureOf(
  { run }: End,
  { first, last }: TurnRange,
  mode: Mode,
  measure: (turn: ComposedTurn) => number | null = mode.total,
): number | null {
  const realTurnAt = (position: number): number => run?.realTurns?.[position] ?? position + 1;
  let largest: number | null = null;
  let sum = 0;
  for (let position = startOf(run?.realTurns, first); realTurnAt(position) <= last; position++) {
    const turn = run?.turns[position];
    if (!turn) break;
    const value = measure(turn);
    if (value === null) continue;
    sum = mode.id === "cost" && realTurnAt(position - 1) === realTurnAt(position) ? sum + value : value;
    largest = Math.max(largest ?? 0, sum);
  }
  return largest;
}

/** The position of the first call that leads up to a real turn. */
function startOf(realTurns: number[] | undefined, turn: number): number {
  if (!realTurns) return turn - 1;
  let [low, high] = [0, realTurns.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((realTurns[middle] ?? 0) < turn) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const PENDING = "…";

export function writeFigure(end: End, turns: TurnRange, mode: Mode): string {
  if (end.isPending) return PENDING;
  const figure = figureOf(end, turns, mode);
  return figure === null ? "unknown" : mode.write(figure, true);
}
