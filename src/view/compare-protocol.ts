// The messages between the comparison's page and the editor. Both sides compile against this file.
import type { Comparison } from "../analysis/comparison";

export const SIDES = ["before", "after"] as const;
export type Side = (typeof SIDES)[number];

export interface RunFile {
  name: string;
  path: string;
}

/** What the page says of a run besides its figures. */
export interface RunContext {
  /** The context budget at each turn. Null where it is a share of a window that is unknown. */
  budgets: (number | null)[];
  warnings: number;
  isSynthetic?: true;
}

export interface ComparedPair {
  comparison: Comparison;
  contexts: Record<Side, RunContext>;
}

/** So that Swap works nothing out again. */
export type BothOrders = Record<"given" | "swapped", ComparedPair>;

/** What a self-contained comparison holds. It has no message text. */
export interface StandaloneComparison {
  names: Record<Side, string>;
  orders: BothOrders;
}

export type CompareReading =
  { status: "loading" } | { status: "failed"; message: string } | ({ status: "ready" } & ComparedPair);

export interface CompareState {
  files: Record<Side, RunFile>;
  reading: CompareReading;
}

export interface CompareHostMessage {
  type: "state";
  state: CompareState;
}

export type { CompareViewMessage, SavedComparison } from "./view-messages";
