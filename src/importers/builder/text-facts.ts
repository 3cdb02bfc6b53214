import { crc32 } from "node:zlib";
import type { Piece } from "../../model/piece";
import type { TextFacts } from "../../model/text-facts";
import { callTarget } from "./call-target";
import { findCut } from "./cut-markers";

/** Lines before a command's output that differ on every run. */
const RUN_HEADER =
  /^(?:(?:Chunk ID:|Wall time|Exit code:).*\n|Script (?:completed|failed)\n|Process (?:exited|running) with .*\n)+/;

export function factsOf({ kind, text, media, cut, visibility = "whole" }: Piece): TextFacts | undefined {
  if (kind === "toolCalls") return { hash: hashOf(text), target: callTarget(text) };
  if (kind !== "toolResults") return undefined;
  const isAllText = !media?.length && (visibility === "whole" || cut !== undefined);
  const start = RUN_HEADER.exec(text.slice(0, 200))?.[0].length ?? 0;
  return {
    hash: isAllText ? hashOf(text.slice(start)) : undefined,
    cut: cut ?? findCut(text),
    listItems: listItemsIn(text),
  };
}

/** Items mostly begin with the same key, and counting that needs no parsing. */
function listItemsIn(text: string): number | undefined {
  const opening = /^\s*\[\s*(\{\s*(?:"[^"]{0,80}")?)/.exec(text)?.[1];
  return opening === undefined ? undefined : text.split(opening).length - 1;
}

/** The length joins the checksum, so that no two of a log's results collide by chance. */
function hashOf(text: string): number {
  return (text.length % 2 ** 20) * 2 ** 32 + crc32(text);
}
