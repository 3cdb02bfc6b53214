// A look at the end of a Claude Code log, for a status line that has no time to read it all.
import { open } from "node:fs/promises";
import { shapeOf } from "../importers/builder/shape";
import { readAnthropicMessage } from "../importers/dialects/anthropic";
import { asObject, parseJson } from "../importers/json";
import type { Piece } from "../model/piece";
import { cautiousEstimate } from "../tokens/estimate";

const END_BYTES = 1024 * 1024;

/** The latest result that is over its budget and still in the window, if the log's last megabyte has one. */
export async function lastLargeResult(
  path: string,
  budgetOf: (tool: string) => number,
): Promise<{ tool: string; tokens: number } | undefined> {
  const file = await open(path);
  const { size } = await file.stat();
  const end = file.createReadStream({ start: Math.max(0, size - END_BYTES), encoding: "utf8" });
  const lines = (await end.toArray()).join("").split("\n");
  const results = new Map<string | undefined, Piece>();
  // Backwards, so a result comes before the call that names its tool.
  for (const line of lines.reverse()) {
    const record = asObject(parseJson(line));
    if (record.subtype === "compact_boundary") break;
    if (record.isSidechain) continue;
    for (const piece of readAnthropicMessage(asObject(record.message)).pieces) {
      if (piece.kind === "toolResults") results.set(piece.callId, piece);
      const result = piece.kind === "toolCalls" && results.get(piece.callId);
      const tokens = result ? cautiousEstimate(shapeOf(result.text)) : 0;
      if (result && tokens > budgetOf(piece.label ?? "")) return { tool: piece.label ?? "", tokens };
    }
  }
  return undefined;
}
