import type { DraftTurn, Usage } from "../../model/draft";

/** No real text has as many characters for each token. */
const MOST_CHARACTERS_PER_TOKEN = 6;

/** Some gateways report one made-up size for every prompt. That shows once more has entered than it could hold. */
export class PlaceholderUsage {
  size: number | null = null;
  private enteredSinceTurn = 0;
  /** Since the reported size last changed. */
  private entered = 0;

  addText(length: number): void {
    this.enteredSinceTurn += length;
  }

  /** Looks at the latest of the turns, which has just been added. */
  check(turns: DraftTurn[]): void {
    const [previous, turn] = [turns.at(-2), turns.at(-1)];
    const input = turn?.usage.input;
    const isStuck = input && input === previous?.usage.input && turn.events.length === 0;
    this.entered = isStuck ? this.entered + this.enteredSinceTurn : 0;
    this.enteredSinceTurn = 0;
    // Two equal sizes can be chance.
    if (!isStuck || input !== turns.at(-3)?.usage.input || this.size !== null) return;
    if (this.entered <= MOST_CHARACTERS_PER_TOKEN * input) return;
    this.size = input;
    for (const earlier of turns) earlier.usage = this.believed(earlier.usage);
  }

  believed(usage: Usage): Usage {
    return this.size !== null && usage.input === this.size ? { ...usage, input: null } : usage;
  }
}
