import { PARTS, type Part } from "../model/transcript";
import { emptyComposition, promptCount } from "./composition";
import type { ThreadProfile } from "./profile";
import { PART_NAMES, percent } from "./wording";

/** One sentence on what ate the context. `tool` is set when the sentence names one. */
export interface Headline {
  text: string;
  tool: string | null;
}

/** Up to this share of a figure may be estimates before a whole percentage is marked as one. */
const NEGLIGIBLE_SHARE = 0.02;

export function headline(profile: ThreadProfile): Headline {
  const { sentTokens, tools } = profile;
  if (sentTokens === 0) return { text: "No model call has been logged yet.", tool: null };

  const sent = emptyComposition();
  for (const turn of profile.turns) for (const part of PARTS) sent[part] += turn.composition[part];
  const share = (tokens: number, part: Part): string =>
    percent(
      tokens,
      sentTokens,
      profile.sentIsEstimate || estimatedTokens(profile, part) > NEGLIGIBLE_SHARE * tokens,
    );

  const largest = PARTS.reduce((a, b) => (sent[b] > sent[a] ? b : a));
  const top = tools[0]?.carriedTokens ? tools[0] : undefined;
  const subject = largest === "unlogged" ? "Context that the file does not show" : PART_NAMES[largest];
  const lead = `${subject} made up ${share(sent[largest], largest)} of everything this run sent`;
  if (!top) return { text: `${lead}.`, tool: null };

  const topShare = share(top.carriedTokens, "toolResults");
  const topLeadsAlone = PARTS.every((part) => part === "toolResults" || sent[part] <= top.carriedTokens);
  const text = topLeadsAlone
    ? `${top.tool} returned ${topShare} of everything this run sent.`
    : `${lead}; the heaviest tool, ${top.tool}, returned ${topShare}.`;
  return { text, tool: top.tool };
}

/** What is unlogged is a remainder, so every estimate bears on it. */
function estimatedTokens({ thread }: ThreadProfile, part: Part): number {
  return thread.blocks
    .filter((block) => block.basis === "estimated" && (part === "unlogged" || block.kind === part))
    .reduce((sum, block) => sum + block.tokens * promptCount(block), 0);
}
