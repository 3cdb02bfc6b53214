/** US dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** For a cache entry that is kept for an hour. */
  cacheWriteHour: number;
}

/** A way of serving a call that has a price of its own. */
export type Service = "fast" | "priority" | "flex" | "batch";

export interface Prices {
  source: "list" | "user";
  base: Rates;
  /** Lowest first. The last one that a prompt is above applies to the whole call. */
  tiers: Array<{ above: number; rates: Rates }>;
  /** US dollars for one search that the provider runs. */
  webSearch: number;
  /** These are the standard prices, and the call was served in a dearer way whose price is unknown. */
  isFloor?: true;
}

/** What the file says that a call cost, or that several cost together. It stands in where no price is known. */
export interface StatedCost {
  dollars: number;
  /** How many calls it is for. Each of them has it, and a run has at most one figure that is for several. */
  calls: number;
}

/** One billed prompt and its reply, in tokens. The cache figures are parts of `input`. */
export interface Charge {
  model: string | null;
  prices: Prices | null;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** A part of `cacheWrite`. */
  cacheWriteHour: number;
  /** The figures add up several prompts, so the size of each is unknown. */
  isSum: boolean;
  service?: Service | undefined;
}
