import type { Transcript } from "../model/transcript";
import { composeTurns } from "./composition";
import { reportTurn, type ReportTurn } from "./report";

export interface TurnChange {
  thread: string;
  turn: ReportTurn;
}

/** Tells which turns are new or changed from one state of a growing transcript to the next. */
export class TurnChanges {
  /** Each thread's turns, as JSON. */
  private known = new Map<string, string[]>();

  /** The result's `reset` is also set when a turn that was reported is gone. All turns are then listed again. */
  since(transcript: Transcript, wasReset: boolean): { reset: boolean; changes: TurnChange[] } {
    const counts = new Map(transcript.threads.map(({ id, turns }) => [id, turns.length]));
    const reset = wasReset || [...this.known].some(([id, turns]) => turns.length > (counts.get(id) ?? 0));
    if (reset) this.known = new Map();

    const changes = transcript.threads.flatMap((thread) => {
      const known = this.known.get(thread.id) ?? [];
      this.known.set(thread.id, known);
      return composeTurns(thread).flatMap((composed, position) => {
        const turn = reportTurn(composed);
        const json = JSON.stringify(turn);
        if (known[position] === json) return [];
        known[position] = json;
        return { thread: thread.id, turn };
      });
    });
    return { reset, changes };
  }
}
