import { PARTS, type FailedCalls, type Part } from "../model/transcript";
import { emptyComposition } from "./composition";
import { partEstimates } from "./estimates";
import { withoutTurnsText } from "./failed-calls";
import type { ThreadProfile } from "./profile";
import { PART_NAMES, percent } from "./wording";

/** One sentence on what ate the context. */
export interface Headline {
  text: string;
  /** The tool that the sentence names, and where in the text its name starts. */
  tool: { name: string; at: number } | null;
}

/** What a thread's figures are called. They are the run's only if it has no other thread. */
export type Scope = "run" | "thread";

export function headline(
  { thread, turns, tools, sentTokens, sentIsEstimate }: ThreadProfile,
  scope: Scope,
  failed?: FailedCalls,
): Headline {
  if (sentTokens === 0) return { text: withoutTurnsText(failed), tool: null };

  const sent = emptyComposition();
  for (const turn of turns) for (const part of PARTS) sent[part] += turn.composition[part];
  const partIsEstimate = partEstimates(thread);
  const share = (tokens: number, part: Part): string =>
    percent(tokens, sentTokens, sentIsEstimate || partIsEstimate(part, turns));

  const largest = PARTS.reduce((a, b) => (sent[b] > sent[a] ? b : a));
  const top = tools[0]?.carriedTokens ? tools[0] : undefined;
  const subject = largest === "unlogged" ? "Context that the file does not show" : PART_NAMES[largest];
  const lead = `${subject} made up ${share(sent[largest], largest)} of everything this ${scope} sent`;
  if (!top) return { text: `${lead}.`, tool: null };

  const topShare = share(top.carriedTokens, "toolResults");
  const topLeadsAlone = PARTS.every((part) => part === "toolResults" || sent[part] <= top.carriedTokens);
  const [before, after] = topLeadsAlone
    ? ["", ` returned ${topShare} of everything this ${scope} sent.`]
    : [`${lead}; the heaviest tool, `, `, returned ${topShare}.`];
  return { text: before + top.tool + after, tool: { name: top.tool, at: before.length } };
}
