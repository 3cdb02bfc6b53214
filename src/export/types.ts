import type { BlockGroup } from "../count/types";
import type { Api } from "../model/piece";
import type { Strategy } from "../simulate/strategy";

export interface ExportTarget {
  strategy: Strategy;
  /** Without it, the main thread. */
  threadId?: string;
  /** Without it, the peak of the run as it was. */
  turn?: number;
  /** In place of the turn's own. */
  model?: string;
  /** The Claude model that writes a real summary. */
  summaryModel?: string;
}

/** What a real summary will send. */
export interface SummaryPreview {
  model: string;
  origin: string;
  bytes: number;
  estimatedTokens: number;
  /** US dollars at list prices. Null when the price is unknown. */
  estimatedCost: number | null;
}

export interface SummaryUsage {
  model: string;
  inputTokens: number | null;
  outputTokens: number | null;
  /** US dollars at list prices. Null when the price or the usage is unknown. */
  cost: number | null;
  /** It stopped at the limit on output tokens. */
  wasCut: boolean;
}

export interface ExportFacts {
  thread: string;
  turn: number;
  api: Api;
  model: string;
  modelIsStandIn: boolean;
  /** The replay's estimate of the whole prompt. */
  replayedTokens: number;
  /** The part of it that belongs to the blocks in the request. */
  writtenTokens: number;
  /** False when the strategy leaves this turn as it was. */
  isChanged: boolean;
  pagedResults: number;
  clearedResults: number;
  clearedInputs: number;
  summary: SummaryUsage | "placeholder" | null;
  notInFile: Array<"system" | "tools">;
  leftOut: BlockGroup[];
  incomplete: BlockGroup[];
  /** Calls, results and messages that were made up to keep the request valid. */
  standIns: number;
  /** Calls whose input was free text, and is now `{"input": text}`. */
  wrappedInputs: number;
  /** System messages that came after a reply, and are now at the top. */
  movedSystemMessages: number;
}

export type ExportOutcome =
  | { status: "exported"; json: string; facts: ExportFacts; notes: string[] }
  | { status: "failed"; message: string; keyWasRefused: boolean }
  | { status: "cancelled" };
