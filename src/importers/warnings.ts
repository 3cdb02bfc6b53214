import { previewOf } from "../model/piece";
import type { Warning } from "../model/transcript";
import type { Figure } from "./figures";

const MAX_WARNINGS = 100;
export const MAX_TYPE_NAMES = 20;
const IMPOSSIBLE: Record<Figure, string> = {
  usage:
    "Some usage figures are impossible: negative, not whole numbers, or above a billion. They are left out, so sizes and costs that rest on them are estimated or too low.",
  time: "Some times are impossible or cannot be read, and are left out.",
};

/** Collects warnings, and keeps a badly damaged file from burying the report in them. */
export class Warnings {
  count = 0;
  private readonly kept: Warning[] = [];
  private readonly unknownTypes = new Set<string>();
  private hasMoreTypes = false;
  /** The first line of each. */
  private readonly impossible = new Map<Figure, number | undefined>();
  private firstUnknownLine: number | undefined;

  add(warning: Warning): void {
    if (++this.count <= MAX_WARNINGS) this.kept.push(warning);
  }

  addUnknownType(description: string, line: number | undefined): void {
    const name = previewOf(description);
    if (this.unknownTypes.size < MAX_TYPE_NAMES) this.unknownTypes.add(name);
    else this.hasMoreTypes ||= !this.unknownTypes.has(name);
    this.firstUnknownLine ??= line;
  }

  addImpossible(figure: Figure, line: number | undefined): void {
    if (!this.impossible.has(figure)) this.impossible.set(figure, line);
  }

  list(): Warning[] {
    const warnings = [...this.kept];
    if (this.count > MAX_WARNINGS)
      warnings.push({ message: `${this.count - MAX_WARNINGS} more warnings are not listed.` });
    for (const [figure, line] of this.impossible) warnings.push({ message: IMPOSSIBLE[figure], line });
    if (this.unknownTypes.size > 0) {
      warnings.push({
        message: `Unknown types: ${[...this.unknownTypes].join(", ")}${this.hasMoreTypes ? " and more" : ""}. Such blocks are sized by their JSON; such records are skipped.`,
        line: this.firstUnknownLine,
      });
    }
    return warnings;
  }
}
