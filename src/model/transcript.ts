import type { Charge, Prices, StatedCost } from "./prices";
import type { TextFacts } from "./text-facts";

/** The parts of a prompt, in the order they are stacked. */
export const PARTS = [
  "system",
  "tools",
  "user",
  "assistant",
  "thinking",
  "toolCalls",
  "toolResults",
  "injected",
  "summary",
  "unlogged",
] as const;

export type Part = (typeof PARTS)[number];
export type BlockKind = Exclude<Part, "unlogged">;
export type Basis = "counted" | "measured" | "estimated";

export interface Transcript extends Recorded {
  /** The id of the format, such as "claude-code". */
  format: string;
  /** The transcript's own file first, then any side files. */
  files: string[];
  /** Never empty. The first is the main thread. */
  threads: Thread[];
  warnings: Warning[];
}

/** What only a recording knows. */
export interface Recorded {
  /** The agent that was recorded, by the id of its own log's format, such as "claude-code". */
  agent?: string | undefined;
  failedCalls?: FailedCalls | undefined;
  /** The file says that it is made up, or a stand-in played the model. */
  isSynthetic?: true;
}

/** Model calls that got an error or lost their connection. None of them is a turn. */
export interface FailedCalls {
  count: number;
  /** Why the latest failed: an HTTP status, or an error inside a reply that began well, or no whole reply. */
  cause: number | "error" | "dropped";
}

export interface Warning {
  message: string;
  line?: number;
  /** Set on the warning that most of the file could not be read. */
  isMostlyUnread?: true;
}

/** One context window over time. */
export interface Thread {
  id: string;
  parentId: string | null;
  /** Text from the transcript, such as a subagent's task. Null if there is none. */
  title: string | null;
  /** Empty while no model call has been logged. */
  turns: Turn[];
  /** In order of `firstTurn`, but for those that a replay adds. A block's id is its position here. */
  blocks: Block[];
  /** Tools whose definitions stay out of the prompt until something loads them. */
  deferredTools: string[];
}

/** Why blocks left the window just before a turn. */
export type ContextEvent =
  "compaction" | "clearing" | "trimming" | "rewind" | "reset" | "modelChange" | "inferredDrop";

/** One model call. */
export interface Turn {
  /** From 1. */
  index: number;
  model: string | null;
  /** The whole prompt as the provider reported it. Without it the turn's size is an estimate. */
  reportedInputTokens: number | null;
  /** What the provider counted beyond the blocks. */
  unlogged: number;
  window: number | null;
  /** Who says so: the transcript, the table of models, or the user's settings. */
  windowSource: "file" | "model" | "user" | null;
  outputTokens: number | null;
  /** The log kept a figure from the start of the stream, so the reply was longer than it says. */
  outputIsLowerBound: boolean;
  /** The reply stopped at the limit on output tokens. */
  outputWasCut: boolean;
  cacheReadTokens: number | null;
  cacheWriteTokens: number | null;
  /** The model's, at the time of the call. */
  prices: Prices | null;
  /** Every prompt that the call was billed for: mostly one, and none when the file has no usage. */
  charges: Charge[];
  statedCost?: StatedCost | undefined;
  webSearches: number;
  /** When the call was made, in milliseconds since 1970. */
  time: number | null;
  /** From the request to the end of the reply. */
  latencyMs: number | null;
  events: ContextEvent[];
  appliedEdits?: AppliedEdits | undefined;
}

/** What the provider's context editing kept out of a prompt. Each turn states the whole amount, so none is added up. */
export interface AppliedEdits {
  clearedTokens: number;
  toolUses: number;
  thinkingTurns: number;
}

/** A piece of context. It has one size for as long as it lives. */
export interface Block {
  id: number;
  kind: BlockKind;
  /** The tool of a call, result or definition; the name of injected text; otherwise empty. */
  label: string;
  /** The start of its text, on one line. */
  preview: string;
  tokens: number;
  basis: Basis;
  /** The first prompt that holds it. */
  firstTurn: number;
  /** The last prompt that holds it. Below `firstTurn` when none does. */
  lastTurn: number;
  source: Source;
  /** Set on the result of a client tool. A provider's own search has none. */
  result?: ResultLink;
  /** Set on a call with an id, which the provider wants answered in the next request. */
  needsResult?: true;
  /** The file shows only a part of it, or none, so its estimate is what the usage figures leave over. */
  isInferred?: true;
  /** Set on calls and results. */
  facts?: TextFacts;
  /** Set when this continues an earlier block: under another tokenizer, after a rewind, or as its stub. */
  originId?: number;
  /** For a result that is all text: its size under the costliest tokenizer, which is how the paging helper sizes it. */
  cautiousTokens?: number;
  /** Set on a large result, once that has been looked for. */
  use?: ResultUse;
  /** Set on what a replay changed or added. */
  edit?: BlockEdit;
}

/** The signs that the model used a result. A lower bound: what it read and never quoted leaves none. */
export interface ResultUse {
  lines: number;
  /** From 1, both ends included. */
  usedLines: Array<[number, number]>;
  lastUsedTurn: number | null;
  /** How far into the text each sign lies, from 0 to 1, in order. One line can be the whole result. */
  depths: number[];
}

export type BlockEdit =
  | { type: "paged"; wholeTokens: number }
  | { type: "cleared" }
  /** `writtenTokens` is set where the block also stands for what is read again after the summary. */
  | { type: "summary"; replacedTokens: number; writtenTokens?: number };

export interface ResultLink {
  /** Empty where the format has none. Not always unique. */
  callId: string;
  /** Null when the file does not hold the call. */
  callBlockId: number | null;
  /** The turn that asked for it; 0 if that was before the file begins. */
  turn: number;
  isError: boolean;
}

/** Where a record is. Offsets are in bytes of UTF-8. */
export interface RecordPlace {
  /** An index into `Transcript.files`. */
  file: number;
  line: number;
  start: number;
  end: number;
  /** Set for some items of a long document's list: where that document's opening is, and what closes it. */
  within?: { start: number; end: number; closing: string };
}

/** Where to read a block's text again. */
export interface Source {
  record: RecordPlace;
  /** Its position among the record's pieces. */
  piece: number;
}
