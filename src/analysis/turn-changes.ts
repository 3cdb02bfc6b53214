import type { Transcript } from "../model/transcript";
import { composeTurns } from "./composition";
import { reportTurn, type ReportTurn } from "./report";

export interface TurnChange {
  thread: string;
  turn: ReportTurn;
}

/** Tells which turns are new or changed from one state of a growing transcript to the next. */
export class TurnChanges {
  /** By thread id. */
  private known = new Map<string, Array<{ json: string; isReported: boolean }>>();

  /**
   * After a `reset` all turns are listed again. That is when a listed turn is gone, or the file `wasRewritten` with
   * other turns. A file that is only touched, or saved whole at each step, goes on.
   */
  since(transcript: Transcript, wasRewritten: boolean): { reset: boolean; changes: TurnChange[] } {
    const now = new Map(
      transcript.threads.map((thread) => [
        thread.id,
        composeTurns(thread)
          .map(reportTurn)
          .map((turn) => ({
            turn,
            json: JSON.stringify(turn),
            isReported: turn.reportedInputTokens !== null,
          })),
      ]),
    );
    const reset = [...this.known].some(([id, turns]) =>
      turns.some(({ json, isReported }, position) => {
        const later = now.get(id)?.[position];
        const wasUnderWay = position === turns.length - 1 && !isReported;
        return !later || (wasRewritten && later.json !== json && !wasUnderWay);
      }),
    );
    const changes = [...now].flatMap(([thread, turns]) =>
      turns
        .filter(({ json }, position) => reset || json !== this.known.get(thread)?.[position]?.json)
        .map(({ turn }) => ({ thread, turn })),
    );
    this.known = now;
    return { reset, changes };
  }
}
