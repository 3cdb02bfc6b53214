import type { Run, RunFigures } from "../../runs/run";
import { failureMessage } from "../failures";

export type Reading = RunFigures | { failure: string };

/** A growing run is read again after this pause, or this many times what reading it took. */
const REREAD = { pauseMs: 2000, timesCost: 5 };

/** Reads runs for their figures in the background, one at a time, and again only when they change. */
export class FigureCache {
  private readonly known = new Map<string, { reading: Reading; modified: number; notBefore: number }>();
  private wanted: Run[] = [];
  private isReading = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly read: (path: string) => Promise<RunFigures>,
    private readonly onRead: (path: string) => void,
  ) {}

  /** The last reading, which may be of a shorter file. */
  get(path: string): Reading | undefined {
    return this.known.get(path)?.reading;
  }

  /** Takes figures from whoever follows the run. They are checked when the run is next wanted. */
  set(path: string, figures: RunFigures): void {
    const isNews = JSON.stringify(figures) !== JSON.stringify(this.get(path));
    this.known.set(path, { reading: figures, modified: NaN, notBefore: 0 });
    if (isNews) this.onRead(path);
  }

  /** Replaces what is waiting to be read. Earlier runs are read first. */
  want(runs: Run[]): void {
    this.wanted = runs;
    this.next();
  }

  /** Has the runs that could not be read tried again. */
  forgetFailures(): void {
    for (const [path, { reading }] of this.known) if ("failure" in reading) this.known.delete(path);
  }

  private next(): void {
    clearTimeout(this.timer);
    if (this.isReading) return;
    const stale = this.wanted.filter(({ path, modified }) => this.known.get(path)?.modified !== modified);
    const waitFor = ({ path }: Run): number => (this.known.get(path)?.notBefore ?? 0) - Date.now();
    const due = stale.find((run) => waitFor(run) <= 0);
    if (due) void this.readOne(due);
    else if (stale.length > 0) this.timer = setTimeout(() => this.next(), Math.min(...stale.map(waitFor)));
  }

  private async readOne({ path, modified }: Run): Promise<void> {
    this.isReading = true;
    const started = Date.now();
    const reading = await this.read(path).catch((error: unknown) => ({ failure: failureMessage(error) }));
    const pause = Math.max(REREAD.pauseMs, REREAD.timesCost * (Date.now() - started));
    this.known.set(path, { reading, modified, notBefore: Date.now() + pause });
    this.isReading = false;
    this.onRead(path);
    this.next();
  }
}
