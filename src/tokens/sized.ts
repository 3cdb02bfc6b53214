import type { DraftBlock } from "../model/draft";
import type { Basis, Block } from "../model/transcript";

/** A block while it is being sized, beside the draft that it comes from. */
export interface Sized {
  draft: DraftBlock;
  block: Block;
  /** The part of a tokenizer's count that is our allowance for framing. Zero for any other size. */
  allowance: number;
}

export function sumTokens(items: readonly Sized[]): number {
  return items.reduce((sum, { block }) => sum + block.tokens, 0);
}

export function isCounted({ block }: Sized): boolean {
  return block.basis === "counted";
}

/** Divides exactly `tokens` among the blocks in proportion to their sizes, by largest remainder. */
export function share(items: readonly Sized[], tokens: number, basis: Basis): void {
  const total = sumTokens(items);
  const quotas = items.map(({ block }) => ({
    block,
    quota: total > 0 ? (block.tokens * tokens) / total : tokens / items.length,
  }));
  let left = tokens - quotas.reduce((sum, { quota }) => sum + Math.floor(quota), 0);
  for (const { block, quota } of quotas.sort((a, b) => (b.quota % 1) - (a.quota % 1))) {
    block.tokens = Math.floor(quota) + (left-- > 0 ? 1 : 0);
    block.basis = basis;
  }
}

/** For blocks that the file does not show whole: they get what the provider's figures leave over. */
export function infer(items: readonly Sized[], tokens: number): void {
  share(items, tokens, "estimated");
  for (const { block } of items) block.isInferred = true;
}

/** Takes `excess` tokens from new blocks that a prompt has no room for, and from counted text last of all. */
export function squeeze(items: readonly Sized[], excess: number): void {
  const counted = items.filter(isCounted).sort((a, b) => a.block.tokens - b.block.tokens);
  const giving = items.filter((item) => !isCounted(item));
  let left = excess;
  for (const { block, allowance } of counted) {
    const taken = Math.min(left, allowance);
    block.tokens -= taken;
    left -= taken;
  }
  let held = sumTokens(giving);
  for (const item of counted) {
    if (held >= left) break;
    giving.push(item);
    held += item.block.tokens;
  }
  if (left > 0) share(giving, held - left, "estimated");
}

/** How far a measurement may lie from an estimate and still be taken for the same thing. */
export function tolerance(estimate: number): number {
  return Math.max(40, 0.35 * estimate);
}
