// Gives every block a size, in one pass over the turns. docs/numbers.md describes the method.
import type { DraftBlock, DraftThread, DraftTurn, Usage } from "../model/draft";
import type { Block, ContextEvent, Thread, Turn } from "../model/transcript";
import { Calibration } from "./calibration";
import type { Counts } from "./counts";
import { cautiousEstimate, estimateText, firstSize, type EstimateContext, type FirstSize } from "./estimate";
import { attributeGrowth, withdrawCountsOfUnsentText } from "./growth";
import { LiveBlocks } from "./live-blocks";
import { traitsOf, type ModelTraits } from "./models";
import { outputIsStub, sizeReply } from "./reply";
import { isCounted, squeeze, sumTokens, tolerance, type Sized } from "./sized";
import { modelsWithOtherWindows, turnOf } from "./turn-figures";

/** Each change copies the whole window, so a router that switches on every call must not be followed for ever. */
const MAX_TOKENIZER_CHANGES = 20;
/** A short call and its result are mostly framing, which differs between providers by up to this much. */
const FRAMING_DOUBT = 250;
/** After these the balance of unlogged tokens starts afresh, so growth measures nothing. */
const FRESH_STARTS: ContextEvent[] = ["compaction", "reset", "modelChange"];

/** What every turn's figures rest on, though a late turn can change it. */
export interface Premises {
  firstModel: string | null;
  verbatim: boolean;
  otherWindows: ReadonlySet<string | null>;
}

export function premisesOf({ turns, assumedModel, verbatim }: DraftThread): Premises {
  const firstModel = turns.find(({ model }) => model)?.model ?? assumedModel;
  return { firstModel, verbatim, otherWindows: modelsWithOtherWindows(turns) };
}

export class SizingPass {
  private turns: Turn[] = [];
  private blocks: Block[] = [];
  private readonly live = new LiveBlocks();
  /** In the window, but in no reported prompt yet. Their estimates may still have to give way. */
  private readonly unchecked = new Set<Sized>();
  /** All that is live or unchecked. No other block changes any more. */
  private readonly inWindow = new Map<DraftBlock, Sized>();
  /** The id of each draft's first life. A fork looks in those of its source too. */
  private readonly firstIds = new Map<DraftBlock, number>();
  private source: SizingPass | undefined;
  private readonly calibrations = new Map<string | null, Calibration>();
  private model: string | null;
  private unlogged = 0;
  private tokenizerChanges = 0;

  constructor(
    readonly premises: Premises,
    private readonly counts: Counts,
  ) {
    this.model = premises.firstModel;
  }

  get turnCount(): number {
    return this.turns.length;
  }

  /** Sizes the turns up to `last`. Returns what enters and leaves around them. */
  advance(draft: DraftThread, last: number): Traffic {
    const traffic = trafficFrom(draft, this.turns.length + 1);
    for (const turn of draft.turns.slice(this.turns.length, Math.max(0, last))) {
      const index = this.turns.length + 1;
      this.turns.push(this.sizeTurn(turn, index, draft.turns[index - 2], traffic));
    }
    return traffic;
  }

  /** Sizes all that is left. The pass cannot go on after that. */
  finish(draft: DraftThread): Thread {
    const { turns, blocks } = this;
    const { entering } = this.advance(draft, draft.turns.length);
    // What came after the last call is in no prompt, but still has a size.
    this.enter(entering(turns.length + 1), turns.length + 1, draft.turns.at(-1));
    for (const { block } of this.inWindow.values()) block.lastTurn = turns.length;
    if (!blocks.some(({ kind }) => kind === "system")) carryUnloggedBack(turns);
    const { id, parentId, title } = draft;
    return { id, parentId, title, turns, blocks, deferredTools: [...draft.deferredTools] };
  }

  /** A pass that goes on from here, with its own copy of the window, and leaves this one as it is. */
  fork(): SizingPass {
    const fork = new SizingPass(this.premises, this.counts);
    [fork.source, fork.turns, fork.blocks] = [this, [...this.turns], [...this.blocks]];
    [fork.model, fork.unlogged, fork.tokenizerChanges] = [this.model, this.unlogged, this.tokenizerChanges];
    for (const [model, calibration] of this.calibrations) fork.calibrations.set(model, calibration.copy());
    const copyOf = ({ draft, block, allowance }: Sized): Sized => {
      const item = { draft, block: { ...block }, allowance };
      fork.blocks[block.id] = item.block;
      fork.inWindow.set(draft, item);
      return item;
    };
    for (const item of this.live.inLeavingOrder()) fork.live.add(copyOf(item));
    for (const item of this.unchecked) fork.unchecked.add(copyOf(item));
    return fork;
  }

  private sizeTurn(turn: DraftTurn, index: number, last: DraftTurn | undefined, traffic: Traffic): Turn {
    const events = [...turn.events];
    const previous = last?.usage;
    const total = turn.usage.input || null;
    const prefixIntact = previous !== undefined && isPrefixIntact(previous, turn.usage);

    const left = traffic.leaving(index).filter(({ firstTurn }) => firstTurn < index);
    let guessedTokensLeft = this.end(
      left.flatMap((block) => this.inWindow.get(block) ?? []),
      index,
    );
    if (turn.model !== null && turn.model !== this.model) {
      events.push("modelChange");
      this.changeModel(turn.model, index);
    }
    const { entered, settled } = this.enter(traffic.entering(index), index, last);
    if (this.dropsThinking(entered, prefixIntact)) {
      const unchecked = [...this.unchecked].filter(({ draft }) => draft.kind === "thinking");
      guessedTokensLeft += this.end([...this.live.thinking(), ...unchecked], index);
    }

    if (total !== null) {
      const fresh = [...this.unchecked];
      const comparable = previous?.input && !events.some((event) => FRESH_STARTS.includes(event));
      // The growth is only as good as the sizes of what left.
      if (comparable && guessedTokensLeft <= tolerance(sumTokens(fresh))) {
        const { verbatim } = this.premises;
        const tokens = total - this.live.tokens - this.unlogged;
        if (prefixIntact && !verbatim) withdrawCountsOfUnsentText(fresh, tokens);
        const growth = {
          tokens,
          settled: fresh.filter((item) => settled.has(item) || isCounted(item)),
          open: fresh.filter((item) => !settled.has(item) && !isCounted(item)),
          verbatim,
          nothingLeft: prefixIntact || (verbatim && left.length === 0 && !events.includes("clearing")),
        };
        attributeGrowth(growth, this.calibration);
      }
      if (this.fit(fresh, total, index)) events.push("inferredDrop");
    }

    const reply = traffic.entering(index + 1).filter(({ isReply }) => isReply);
    const outputIsLowerBound = outputIsStub(turn, reply);
    return turnOf(
      turn,
      { index, unlogged: this.unlogged, outputIsLowerBound, events },
      this.premises.otherWindows,
    );
  }

  /** Estimates what enters at this turn. `settled` are the blocks that the last output count has sized. */
  private enter(
    drafts: DraftBlock[],
    index: number,
    last: DraftTurn | undefined,
  ): { entered: Sized[]; settled: Set<Sized> } {
    const context = this.contextFor(drafts.filter(({ result }) => result).length);
    const entered = drafts.map((draft) => this.begin(draft, index, firstSize(draft, context)));
    const reply = entered.filter(({ draft }) => draft.isReply);
    const sameTokenizer = traitsOf(last?.model ?? this.model).vocabulary === context.model.vocabulary;
    const settled = new Set(last && sameTokenizer && sizeReply(reply, last) ? reply : []);
    const neverSent = entered.filter(({ draft }) => draft.lastTurn !== null && draft.lastTurn < index);
    this.end(neverSent, index);
    return { entered, settled };
  }

  private contextFor(parallelResults: number): EstimateContext {
    return {
      model: traitsOf(this.model),
      factor: this.calibration.factor,
      parallelResults,
      counts: this.counts,
    };
  }

  private begin(draft: DraftBlock, index: number, { tokens, counted, allowance }: FirstSize): Sized {
    const { kind, label, preview, source, result } = draft;
    const block: Block = {
      id: this.blocks.length,
      kind,
      label,
      preview,
      tokens,
      basis: counted ? "counted" : "estimated",
      firstTurn: index,
      lastTurn: index,
      source,
    };
    if (draft.facts) block.facts = draft.facts;
    if (draft.needsResult) block.needsResult = true;
    const originId = this.firstIdOf(draft.origin ?? draft);
    if (originId !== undefined) block.originId = originId;
    else if (result) {
      const { call, callId, turn, isError } = result;
      block.result = { callId, turn, isError, callBlockId: (call && this.firstIdOf(call)) ?? null };
      if (draft.media.length === 0) block.cautiousTokens = cautiousEstimate(draft.shape);
    }
    if (this.firstIdOf(draft) === undefined) this.firstIds.set(draft, originId ?? block.id);

    const item = { draft, block, allowance };
    this.blocks.push(block);
    this.inWindow.set(draft, item);
    this.unchecked.add(item);
    return item;
  }

  private firstIdOf(draft: DraftBlock): number | undefined {
    return this.firstIds.get(draft) ?? this.source?.firstIdOf(draft);
  }

  /** Takes blocks out before this turn. Returns how many of the tokens that a prompt had held were estimates. */
  private end(items: Sized[], index: number): number {
    let guessed = 0;
    for (const item of items) {
      const wasLive = this.live.remove(item);
      if (!wasLive && !this.unchecked.delete(item)) continue;
      this.inWindow.delete(item.draft);
      item.block.lastTurn = index - 1;
      if (wasLive && item.block.basis === "estimated") guessed += item.block.tokens;
    }
    return guessed;
  }

  /** Another tokenizer gives every block another size, so each ends and enters anew. */
  private changeModel(model: string, index: number): void {
    const [from, to] = [traitsOf(this.model), traitsOf(model)];
    this.model = model;
    if (from.vocabulary === to.vocabulary || ++this.tokenizerChanges > MAX_TOKENIZER_CHANGES) return;
    const held = [...this.live.inLeavingOrder(), ...this.unchecked].sort((a, b) => a.block.id - b.block.id);
    this.end(held, index);
    for (const { draft, block } of held) {
      const size = firstSize(draft, this.contextFor(1));
      const scaled = Math.round(block.tokens * ratio(draft, from, to));
      this.begin(draft, index, size.counted ? size : { ...size, tokens: scaled });
    }
  }

  private dropsThinking(entered: Sized[], prefixIntact: boolean): boolean {
    // A server tool's results are part of the reply, and keep no tool loop going.
    const has = (kind: string): boolean => entered.some(({ draft }) => draft.kind === kind && !draft.isReply);
    const isNewPrompt = (has("user") || has("injected")) && !has("toolResults");
    if (!isNewPrompt || traitsOf(this.model).keepsThinking) return false;
    // The cache outranks what we know of the model.
    return !(prefixIntact && this.live.thinking().length > 0);
  }

  /** Makes the blocks fit the reported total. Returns whether old ones had to be ended for that. */
  private fit(fresh: Sized[], total: number, index: number): boolean {
    const needed = sumTokens(fresh);
    const before = this.live.tokens;
    // New blocks may be half their estimate, and short ones less. Beyond that, something old has left without a record.
    if (total - before < Math.min(needed / 2, Math.max(fresh.length, needed - FRAMING_DOUBT))) {
      for (const item of this.live.inLeavingOrder()) {
        if (this.live.tokens + needed <= total) break;
        this.end([item], index);
      }
    }
    const dropped = this.live.tokens < before;
    if (this.live.tokens + needed > total) squeeze(fresh, this.live.tokens + needed - total);
    for (const item of fresh) this.live.add(item);
    this.unchecked.clear();
    this.unlogged = total - this.live.tokens;
    return dropped;
  }

  private get calibration(): Calibration {
    const calibration = this.calibrations.get(this.model) ?? new Calibration();
    this.calibrations.set(this.model, calibration);
    return calibration;
  }
}

/** The blocks that a turn's prompt is the first to hold, and the first to lack. */
type Traffic = Record<"entering" | "leaving", (turn: number) => DraftBlock[]>;

function trafficFrom({ blocks }: DraftThread, first: number): Traffic {
  const entering: DraftBlock[][] = [];
  const leaving: DraftBlock[][] = [];
  for (const block of blocks) {
    const { firstTurn, lastTurn } = block;
    if (firstTurn >= first) (entering[firstTurn - first] ??= []).push(block);
    if (lastTurn !== null && lastTurn + 1 >= first) (leaving[lastTurn + 1 - first] ??= []).push(block);
  }
  return { entering: (turn) => entering[turn - first] ?? [], leaving: (turn) => leaving[turn - first] ?? [] };
}

/** An unlogged system prompt was also sent before the first turn that has a reported size. */
function carryUnloggedBack(turns: Turn[]): void {
  const first = turns.find(({ reportedInputTokens }) => reportedInputTokens !== null);
  if (!first) return;
  for (const turn of turns.slice(0, first.index - 1))
    turns[turn.index - 1] = { ...turn, unlogged: first.unlogged };
}

/** The cache served all that the last prompt had put in it, and that was nearly the whole prompt. */
function isPrefixIntact(previous: Usage, { cacheRead }: Usage): boolean {
  const cached = (previous.cacheRead ?? 0) + (previous.cacheWrite ?? 0);
  return !!previous.input && cached >= 0.9 * previous.input && (cacheRead ?? 0) >= cached - 10;
}

function ratio({ shape }: DraftBlock, from: ModelTraits, to: ModelTraits): number {
  const before = estimateText(shape, from.tokenizer);
  return before > 0 ? estimateText(shape, to.tokenizer) / before : 1;
}
