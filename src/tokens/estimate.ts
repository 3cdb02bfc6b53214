import type { DraftBlock } from "../model/draft";
import type { Media } from "../model/piece";
import type { TextShape } from "../model/text-shape";
import { WEIGHTS } from "../runtime/weights";
import type { Counts, PdfFacts } from "./counts";
import { mediaTokens, pageTokens } from "./media";
import type { ModelTraits, Tokenizer } from "./models";

/** What the provider wraps around a call, beyond its arguments. */
const CALL_FRAMING: Record<Tokenizer, number> = { claude: 66, "claude-4.7": 81, o200k: 11 };
const MESSAGE_FRAMING = 3;

export function estimateText(shape: TextShape, tokenizer: Tokenizer): number {
  const weights = WEIGHTS[tokenizer];
  return (
    shape.words * weights.words +
    shape.lowerCase * weights.lowerCase +
    shape.upperCase * weights.upperCase +
    shape.humps * weights.humps +
    shape.numbers * weights.numbers +
    shape.digits * weights.digits +
    shape.punctuationRuns * weights.punctuationRuns +
    shape.punctuationChanges * weights.punctuationChanges +
    shape.lineBreakRuns * weights.lineBreakRuns +
    shape.spaceRuns * weights.spaceRuns +
    shape.tabRuns * weights.tabRuns +
    shape.nonAscii * weights.nonAscii
  );
}

export function cautiousEstimate(shape: TextShape): number {
  return Math.round(
    Math.max(estimateText(shape, "claude"), estimateText(shape, "claude-4.7"), estimateText(shape, "o200k")),
  );
}

export interface EstimateContext {
  model: ModelTraits;
  /** Corrects the text's estimate by what this file's measured results showed. */
  factor: number;
  /** How many results entered together. */
  parallelResults: number;
  counts: Counts;
}

export interface FirstSize {
  tokens: number;
  counted: boolean;
  /** The part of a tokenizer's count that is our allowance for framing. */
  allowance: number;
}

/** A block's size before usage has had its say. */
export function firstSize(block: DraftBlock, context: EstimateContext): FirstSize {
  const { model, counts, factor } = context;
  const whole = counts.wholeFor(model).get(block.source);
  if (whole !== undefined) return { tokens: whole, counted: true, allowance: 0 };
  if (block.visibility === "hidden") return { tokens: 0, counted: false, allowance: 0 };

  // For another vendor's model o200k is only an estimate, but a better one than the weights.
  const tokenized = model.tokenizer === "o200k" ? (counts.o200k.get(block.source) ?? null) : null;
  const isExact = tokenized !== null && model.vocabulary === "o200k";
  const text = (tokenized ?? estimateText(block.shape, model.tokenizer)) * (isExact ? 1 : factor);
  const pdfs = block.media.length > 0 ? counts.pdfs.get(block.source) : undefined;
  const media = block.media.reduce((sum, item, i) => sum + attachedTokens(item, pdfs?.[i], model), 0);
  const counted = isExact && isSentAsText(block);
  const around = framing(block, context);
  return { tokens: Math.round(text + media + around), counted, allowance: counted ? around : 0 };
}

/** The provider writes definitions and calls out in a form of its own. */
function isSentAsText({ kind, visibility, media }: DraftBlock): boolean {
  return visibility === "whole" && media.length === 0 && kind !== "tools" && kind !== "toolCalls";
}

function attachedTokens(media: Media, pdf: PdfFacts | null | undefined, model: ModelTraits): number {
  if (!pdf) return mediaTokens(media, model);
  return pdf.pages * (pageTokens(model) + estimateText(pdf.sampledText, model.tokenizer) / pdf.sampledPages);
}

function framing({ kind, isBareCall }: DraftBlock, { model, parallelResults }: EstimateContext): number {
  // Claude's own calls always have an id, so this one is part of the reply's text.
  if (isBareCall && model.vendor === "anthropic") return 0;
  if (kind === "toolCalls") return CALL_FRAMING[model.tokenizer];
  if (kind !== "toolResults") return MESSAGE_FRAMING;
  if (model.vendor !== "anthropic") return 11;
  return parallelResults > 1 ? 23 + 15 / parallelResults : 12;
}
