import type { Outline } from "./worker";

const [MUCH_GROWTH, LONGEST_WAIT_MS] = [1.25, 60_000];

type RunState = Pick<Outline, "extent">;

/** Times work that goes through a whole run: at first, when the run has shrunk or grown much, and else once a minute. */
export class Seldom {
  private latest: RunState | undefined;
  private doneAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly task: () => void) {}

  /** Each state of the run is an object of its own. */
  see(state: RunState): void {
    if (state === this.latest) return;
    this.latest = state;
    if (state.extent < this.doneAt || state.extent >= MUCH_GROWTH * this.doneAt) this.run();
    else this.timer ??= setTimeout(() => this.run(), LONGEST_WAIT_MS);
  }

  /** The next state counts as the first. */
  reset(): void {
    clearTimeout(this.timer);
    [this.timer, this.latest, this.doneAt] = [undefined, undefined, 0];
  }

  private run(): void {
    clearTimeout(this.timer);
    [this.timer, this.doneAt] = [undefined, this.latest?.extent ?? 0];
    this.task();
  }
}
