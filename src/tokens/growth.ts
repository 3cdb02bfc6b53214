import type { Calibration } from "./calibration";
import { infer, isCounted, share, sumTokens, tolerance, type Sized } from "./sized";

export interface Growth {
  /** How much the prompt grew, counting what is known to have left. */
  tokens: number;
  /** New blocks that a count, or the output count, has already sized. */
  settled: readonly Sized[];
  /** New blocks that have only estimates. */
  open: readonly Sized[];
  /** The file holds the request itself, so nothing can have entered unseen. */
  verbatim: boolean;
  /** There is proof that nothing left unseen. */
  nothingLeft: boolean;
}

const CALIBRATION_TOKENS = 500;
/** The most that an estimate is taken to be short by when nothing else can explain the growth. */
const VERBATIM_STRETCH = 2.5;

/** Sizes new blocks from the prompt's growth, as far as that is plausible. What is not explained stays unlogged. */
export function attributeGrowth(growth: Growth, calibration: Calibration): void {
  const { open } = growth;
  const measured = growth.tokens - sumTokens(growth.settled);
  const estimate = sumTokens(open);
  const hidden = open.filter(({ draft }) => draft.visibility === "hidden");
  const partial = open.filter(({ draft }) => draft.visibility === "partial");

  const textResults = open.filter(({ draft }) => draft.kind === "toolResults");
  // A summary of thinking, a picture or a PDF can be far from its estimate, whatever the tokenizer.
  const isAllText = open.every(({ draft }) => draft.kind !== "thinking" && draft.media.length === 0);
  if (
    isAllText &&
    hidden.length === 0 &&
    sumTokens(textResults) >= Math.max(CALIBRATION_TOKENS, 0.8 * estimate)
  ) {
    calibration.observe(measured, estimate);
  }

  const surplus = measured - estimate;
  // The estimator was not fitted on other scripts, and is off by up to a token a character on them.
  const slack = tolerance(estimate) + open.reduce((sum, { draft }) => sum + draft.shape.nonAscii, 0);
  if (surplus > 0 && hidden.length > 0) {
    infer(hidden, surplus);
  } else if (Math.abs(surplus) <= slack && measured >= open.length) {
    share(
      open.filter(({ draft }) => draft.visibility !== "hidden"),
      measured,
      "measured",
    );
  } else if (surplus < 0) {
    if (growth.nothingLeft) shrink(growth, measured);
  } else if (partial.length > 0) {
    infer(partial, sumTokens(partial) + surplus);
  } else if (growth.verbatim && measured <= VERBATIM_STRETCH * estimate) {
    share(open, measured, "measured");
  }
}

/**
 * A log may keep the whole of a result that the harness cut before sending. Where nothing left and the prompt grew by
 * far less than a tokenizer found, it counted other text than the model saw, and the size is open again.
 */
export function withdrawCountsOfUnsentText(fresh: readonly Sized[], growth: number): void {
  const results = fresh.filter(({ draft, allowance }) => allowance > 0 && draft.kind === "toolResults");
  const counted = sumTokens(results);
  if (counted - growth <= Math.max(CALIBRATION_TOKENS, tolerance(counted))) return;
  for (const item of results) {
    item.block.basis = "estimated";
    item.allowance = 0;
  }
}

/** The file shows more than was sent. */
function shrink(growth: Growth, measured: number): void {
  const { settled, open } = growth;
  const all = [...settled, ...open].filter((item) => !isCounted(item));
  const tokens = growth.tokens - sumTokens(settled.filter(isCounted));
  // A harness may leave out long arguments, and a provider may ignore thinking that is sent back.
  const doubtful = all.filter(({ draft }) => draft.kind === "toolCalls" || draft.kind === "thinking");
  const rest = sumTokens(all) - sumTokens(doubtful);
  if (sumTokens(doubtful) > rest && tokens >= rest) share(doubtful, tokens - rest, "estimated");
  else if (measured >= open.length) share(open, measured, "measured");
  else if (tokens > 0) share(all, tokens, "estimated");
}
