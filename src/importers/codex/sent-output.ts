// Codex logs a tool's whole output, and cuts the middle out of a long one each time it builds a prompt.
import type { Cut } from "../../model/text-facts";
import { asObject, asString } from "../json";

/** Codex's own estimate. */
export const BYTES_PER_TOKEN = 4;

const tokensIn = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);

/** An output, which is a text or a list of items, within a limit. Undefined if all of it was sent. */
export function cutOutput(
  output: unknown,
  limit: number,
): { output: unknown[]; size: Cut["size"] } | undefined {
  const sent: unknown[] = [];
  let [whole, omittedItems] = [0, 0];
  for (const item of Array.isArray(output) ? output : [output]) {
    const text = asString(item) ?? asString(asObject(item).text);
    const [tokens, room] = [tokensIn(Buffer.byteLength(text ?? "")), limit - whole];
    whole += tokens;
    if (!text || tokens <= room) sent.push(item);
    else if (room > 0) sent.push(withoutMiddle(text, room));
    else omittedItems++;
  }
  if (whole <= limit) return undefined;
  if (omittedItems > 0) sent.push(`[omitted ${omittedItems} text items ...]`);
  return { output: sent, size: { of: "whole", amount: whole, unit: "tokens" } };
}

function withoutMiddle(text: string, tokens: number): string {
  const bytes = Buffer.from(text);
  const half = (tokens * BYTES_PER_TOKEN) / 2;
  // A character that the cut would split is left out.
  const start = bytes.toString("utf8", 0, half).replace(/\uFFFD$/, "");
  const end = bytes.toString("utf8", bytes.length - half).replace(/^\uFFFD{1,3}/, "");
  return `${start}…${tokensIn(bytes.length - 2 * half)} tokens truncated…${end}`;
}
