import type { Warning } from "../model/transcript";

/** How much of a transcript's own file the reading explains. Bookkeeping that the format knows is explained. */
export class Coverage {
  private size = 0;
  private unexplained = 0;
  private lastEnd = 0;
  private isAfterProblem = false;

  addBytes(count: number): void {
    this.size += count;
  }

  /** What lies between the last record and the next is broken. */
  addProblem(): void {
    this.isAfterProblem = true;
  }

  addRecord({ start, end }: { start: number; end: number }, unexplained: number): void {
    this.unexplained += Math.min(unexplained, end - start) + (this.isAfterProblem ? start - this.lastEnd : 0);
    this.lastEnd = end;
    this.isAfterProblem = false;
  }

  warnings(format: string): Warning[] {
    const share = (this.unexplained + (this.isAfterProblem ? this.size - this.lastEnd : 0)) / this.size;
    if (!(share > 0.5)) return [];
    const message = `${Math.floor(100 * share)}% of the file could not be read as ${format}, so these figures leave most of it out. It may be damaged, of another format, or from a newer version.`;
    return [{ message, isMostlyUnread: true }];
  }
}
