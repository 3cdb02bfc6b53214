import { previewOf } from "../model/piece";
import type { Warning } from "../model/transcript";

const MAX_WARNINGS = 100;
const MAX_TYPE_NAMES = 20;

/** Collects warnings, and keeps a badly damaged file from burying the report in them. */
export class Warnings {
  count = 0;
  private readonly kept: Warning[] = [];
  private readonly unknownTypes = new Set<string>();
  private firstUnknownLine: number | undefined;

  add(warning: Warning): void {
    if (++this.count <= MAX_WARNINGS) this.kept.push(warning);
  }

  addUnknownType(description: string, line: number | undefined): void {
    if (this.unknownTypes.size < MAX_TYPE_NAMES) this.unknownTypes.add(previewOf(description));
    this.firstUnknownLine ??= line;
  }

  list(): Warning[] {
    const warnings = [...this.kept];
    if (this.count > MAX_WARNINGS)
      warnings.push({ message: `${this.count - MAX_WARNINGS} more warnings are not listed.` });
    if (this.unknownTypes.size > 0) {
      warnings.push({
        message: `Unknown types: ${[...this.unknownTypes].join(", ")}. Such blocks are sized by their JSON; such records are skipped.`,
        line: this.firstUnknownLine,
      });
    }
    return warnings;
  }
}
