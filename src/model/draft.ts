// A thread as an importer leaves it: what entered and left, and what the provider reported. Nothing has a size yet.
import type { Media, Visibility } from "./piece";
import type { Service, StatedCost } from "./prices";
import type { TextFacts } from "./text-facts";
import type { TextShape } from "./text-shape";
import type { AppliedEdits, BlockKind, ContextEvent, Source } from "./transcript";

/**
 * Once an importer has given a draft, it may in place add to it, end any block, give any turn a new `usage` object, and
 * revise the last two turns and, as it adds something, the blocks that enter at them. Any other change needs a new
 * object for the turn or block: that is how `ThreadSizer` knows where to go on from.
 */
export interface DraftThread {
  id: string;
  parentId: string | null;
  title: string | null;
  /** The file holds each request as it was sent, so nothing entered or left unseen. */
  verbatim: boolean;
  /** Stands in for the model when no turn names one, so that the right estimator is used. */
  assumedModel: string | null;
  turns: DraftTurn[];
  blocks: DraftBlock[];
  deferredTools: ReadonlySet<string>;
}

export interface Usage {
  /** The whole prompt, cached part included. */
  input: number | null;
  /** Thinking included. */
  output: number | null;
  thinking: number | null;
  cacheRead: number | null;
  cacheWrite: number | null;
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWriteHour?: number | null;
  /** Set when the call ran more prompts than the one above: all that were billed. */
  billed?: BilledUsage[];
  webSearches?: number | null;
  /** Set when the call was not served at the standard price. */
  service?: Service | undefined;
  statedCost?: StatedCost | undefined;
}

export interface BilledUsage extends Usage {
  /** Set when it may not be the turn's model, as for an advisor. */
  model?: string;
  /** The figures add up several prompts, so the size of each is unknown. */
  isSum?: boolean;
}

export const NO_USAGE: Usage = {
  input: null,
  output: null,
  thinking: null,
  cacheRead: null,
  cacheWrite: null,
};

export interface DraftTurn {
  model: string | null;
  usage: Usage;
  /** False when the log may have kept `usage.output` from before the reply was complete. */
  outputIsFinal: boolean;
  /** The window, where the file states it. */
  window: number | null;
  /** When the request was sent and when the reply was complete, in milliseconds since 1970. */
  startedAt: number | null;
  endedAt: number | null;
  /** The reply stopped at the limit on output tokens. */
  outputWasCut: boolean;
  events: ContextEvent[];
  appliedEdits?: AppliedEdits | undefined;
}

export interface DraftBlock {
  kind: BlockKind;
  label: string;
  preview: string;
  shape: TextShape;
  facts: TextFacts | undefined;
  media: readonly Media[];
  visibility: Visibility;
  source: Source;
  firstTurn: number;
  /** Null while the block is in the window. */
  lastTurn: number | null;
  /** Written by the model in the turn before `firstTurn`. */
  isReply: boolean;
  /** A call that has no id. */
  isBareCall: boolean;
  needsResult: boolean;
  result: { callId: string; call: DraftBlock | null; turn: number; isError: boolean } | null;
  /** The block that this one continues. */
  origin: DraftBlock | null;
}
