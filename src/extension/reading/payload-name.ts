import { PART_NAMES } from "../../analysis/wording";
import type { Block } from "../../model/transcript";

const MAX_LABEL_LENGTH = 60;

/** The title of a payload's tab. The editor takes the language from its ending. */
export function payloadFileName(block: Block, text: string): string {
  const label = block.label.replace(/[^\p{L}\p{N}_-]+/gu, " ").trim();
  const subject = Array.from(label).slice(0, MAX_LABEL_LENGTH).join("") || PART_NAMES[block.kind];
  return `${subject} (${origin(block)}).${isJsonDocument(text) ? "json" : "txt"}`;
}

function origin({ result, firstTurn }: Block): string {
  if (!result) return `from turn ${firstTurn}`;
  return result.turn === 0 ? "inherited result" : `result of turn ${result.turn}`;
}

function isJsonDocument(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null;
  } catch {
    return false;
  }
}
