import type { Budgets } from "../analysis/budgets";
import { composeTurns } from "../analysis/composition";
import { overBudgetSize } from "../analysis/findings";
import { reportTurn, type ReportTurn } from "../analysis/report";
import { profileResults, type ResultProfile } from "../analysis/results";
import { dollars, EVENT_NAMES, exactTokens, percent, shortTokens } from "../analysis/wording";
import type { Thread } from "../model/transcript";
import { ACTIVE_FOR_MS } from "../runs/run";
import { inert, styled } from "./terminal";

/** For figures that may never come. A count that the turn before had is awaited for longer. */
const SHORT_WAIT_MS = 10_000;

/** What `watch` prints: one line for each turn, and one for each result over budget. */
export class TurnLines {
  private readonly printed = new Set<string>();
  private threads: Thread[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly budgets: Budgets) {}

  startOver(): void {
    console.log(styled("dim", "The file was rewritten. Starting over."));
    this.printed.clear();
  }

  /** A turn is logged before its usage is. Its line waits for that, or until the file has long been quiet. */
  print(threads: Thread[], quietMs: number): void {
    clearTimeout(this.timer);
    this.threads = threads;
    let nextLook = Infinity;
    const lines = threads.flatMap((thread) => {
      const turns = composeTurns(thread).map(reportTurn);
      const wait = waitForUsage(turns);
      if (quietMs >= wait) return this.linesOf(thread, turns, Infinity);
      nextLook = Math.min(nextLook, wait);
      return this.linesOf(thread, turns, turns.length - 1);
    });
    for (const { key, text } of lines.sort((a, b) => a.turn - b.turn)) {
      if (!this.printed.has(key)) console.log(text());
      this.printed.add(key);
    }
    if (nextLook < Infinity) this.timer = setTimeout(() => this.print(threads, nextLook), nextLook - quietMs);
  }

  /** Prints the lines that still wait. */
  flush(): void {
    this.print(this.threads, Infinity);
  }

  private linesOf(
    thread: Thread,
    turns: ReportTurn[],
    lastTurn: number,
  ): Array<{ turn: number; key: string; text: () => string }> {
    const prefix = thread === this.threads[0] ? "" : `${thread.id}  `;
    const turnLines = turns.slice(0, lastTurn).map((turn) => ({
      turn: turn.index,
      // A count that comes after all is worth a second line.
      key: `${thread.id} ${turn.index} ${turn.reportedInputTokens === null ? "estimated" : "reported"}`,
      text: () => inert(prefix + describe(turn)),
    }));
    const faultLines = profileResults(thread, this.budgets)
      .filter(({ overBudget, turn }) => overBudget && turn <= lastTurn)
      .map((result) => ({
        // After the turn that asked for it.
        turn: result.turn + 0.5,
        key: result.key,
        text: () =>
          styled("yellow", inert(`  ▼ ${prefix}${overBudgetSize(result)}${callOf(result, thread)}`)),
      }));
    return [...turnLines, ...faultLines];
  }
}

/** How long the file must be quiet before its last turn is printed as it stands. */
function waitForUsage(turns: ReportTurn[]): number {
  const isSettled = (turn: ReportTurn): boolean => turn.reportedInputTokens !== null && !turn.costIsEstimate;
  const [last, before] = [turns.at(-1), turns.at(-2)];
  if (!last || isSettled(last)) return 0;
  if (!before) return SHORT_WAIT_MS;
  if (last.reportedInputTokens === null) return before.reportedInputTokens === null ? 0 : ACTIVE_FOR_MS;
  return isSettled(before) ? SHORT_WAIT_MS : 0;
}

/** The file, command or query that was asked for, else the start of the arguments. */
function callOf({ callBlockId, argumentsPreview }: ResultProfile, { blocks }: Thread): string {
  const call = blocks[callBlockId ?? -1]?.facts?.target ?? argumentsPreview;
  return call === "" || call === "{}" ? "" : ` Call: ${call}`;
}

function describe(turn: ReportTurn): string {
  const { index, total, reportedInputTokens, window, cost, costIsEstimate, events } = turn;
  const estimated = reportedInputTokens === null;
  const fill = window === null ? [] : [`${percent(total, window, estimated)} of ${shortTokens(window)}`];
  return [
    `Turn ${index}: ${exactTokens(total, estimated)} tokens`,
    ...fill,
    ...(cost === null ? [] : [dollars(cost, costIsEstimate)]),
    ...events.map((event) => EVENT_NAMES[event]),
  ].join(" · ");
}
