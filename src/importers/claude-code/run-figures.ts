// What a log says of the whole run, mostly after the turns that it is about: its cost, its windows, and side calls.
import type { DraftTurn } from "../../model/draft";
import { billSideCall } from "../builder/side-call";
import { readAnthropicReply } from "../dialects/anthropic";
import { asCount, asStatedCost, asTime } from "../figures";
import { asObject, asObjects, asString, asText, type JsonObject } from "../json";
import type { SessionThread } from "./session-thread";

const withoutSuffix = (model: unknown): string => asText(model).replace(/\[\w+\]$/, "");
const usedAt = ({ usage }: DraftTurn): number => (usage.input ?? 0) + (usage.output ?? 0);

export class RunFigures {
  /** By model. */
  private readonly windows = new Map<string, number>();
  private readonly compactsAt = new Map<string, number>();
  /** The latest running total of each tally, by when it began. A resumed session mostly goes on with its tally. */
  private readonly tallies = new Map<unknown, number>();
  /** The calls that the tallies are for: from a time, and up to a turn of the main thread. */
  private tallied: { since: number; turns: number; inherited: number } | undefined;
  private sideCall: { model: string | undefined; turn: number } = { model: undefined, turn: 0 };

  constructor(private readonly main: SessionThread) {}

  read(record: JsonObject, thread: SessionThread): void {
    if (record.type === "cost-state" && thread === this.main) {
      const total = record.hasUnknownModelCost === true ? undefined : record.totalCostUSD;
      this.readTally(record.startTime, total);
    } else if (record.type === "result") this.readResult(record);
    else if (record.type === "system") this.readLimit(record, thread.builder.turns.at(-1));
  }

  /** Claude Code logs the calls that are no turns, such as a compaction's, in a file of their own. */
  readSideCall({ attachment, timestamp }: JsonObject): void {
    const { sent, came } = asObject(attachment);
    const { sideCall } = this;
    if (sent) sideCall.model = asString(asObject(sent).model);
    if (!came) return;
    const { turns } = this.main.builder;
    const time = asTime(timestamp) ?? 0;
    while ((turns[sideCall.turn + 1]?.endedAt ?? Infinity) <= time) sideCall.turn++;
    billSideCall(turns[sideCall.turn], readAnthropicReply(asObject(came)).usage, sideCall.model);
  }

  /** Takes the turns of every thread. Only those that change get new objects. */
  applyTo(threads: DraftTurn[][]): void {
    if (this.windows.size + this.compactsAt.size > 0) this.applyWindows(threads);
    if (this.tallied) this.applyCost(threads.flat(), this.tallied);
  }

  private readTally(startTime: unknown, total: unknown): void {
    const dollars = total === 0 ? 0 : (asStatedCost(total)?.dollars ?? NaN);
    const { builder, hasInherited } = this.main;
    const [start, end] = [asTime(startTime) ?? 0, builder.turns.at(-1)?.endedAt ?? 0];
    // A fork's first total includes its parent's calls, so only what is added to it is the fork's own.
    this.tallied ??= hasInherited
      ? { since: end + 1, turns: 0, inherited: dollars }
      : { since: dollars > 0 ? Math.min(start, end) : start, turns: 0, inherited: 0 };
    this.tallied.turns = builder.turns.length;
    this.tallies.set(startTime, dollars);
  }

  private readResult({ modelUsage, total_cost_usd: total }: JsonObject): void {
    const models = Object.entries(asObject(modelUsage));
    for (const [model, usage] of models) {
      const window = asCount(asObject(usage).contextWindow);
      if (window) this.windows.set(withoutSuffix(model), window);
    }
    // Claude Code charges a model that it does not know at another's price.
    const isPriced = ([model, usage]: [string, unknown]): boolean =>
      model.includes("claude-") && asObject(usage).costBasis !== "unknown";
    if (models.length > 0) this.readTally(undefined, models.every(isPriced) ? total : undefined);
  }

  /** `/context` states where Claude Code will compact, and a compaction that it began by itself shows it. */
  private readLimit(record: JsonObject, latest: DraftTurn | undefined): void {
    const { model, raw_max_tokens: window, categories } = asObject(record.contextUsage);
    if (window) {
      const buffer = asObjects(categories).find(({ kind }) => kind === "buffer")?.tokens;
      this.compactsAt.set(withoutSuffix(model), (asCount(window) ?? 0) - (asCount(buffer) ?? 0));
    }
    const { trigger, preTokens, pre_tokens } = asObject(record.compactMetadata ?? record.compact_metadata);
    const tokens = trigger === "auto" ? asCount(preTokens ?? pre_tokens) : null;
    if (!tokens || !latest) return;
    const key = withoutSuffix(latest.model);
    this.compactsAt.set(key, Math.max(tokens, usedAt(latest), this.compactsAt.get(key) ?? 0));
  }

  private applyWindows(threads: DraftTurn[][]): void {
    const limits = new Map(this.compactsAt);
    // A turn beyond a limit shows that the setting was changed.
    for (const turn of threads.flat()) {
      const model = withoutSuffix(turn.model);
      if (usedAt(turn) > (limits.get(model) ?? Infinity)) limits.delete(model);
    }
    for (const turns of threads) {
      turns.forEach((turn, position) => {
        const model = withoutSuffix(turn.model);
        const window = limits.get(model) ?? this.windows.get(model) ?? null;
        // The last turn may still be added to.
        if (turn === turns.at(-1)) turn.window = window;
        else if (turn.window !== window) turns[position] = { ...turn, window };
      });
    }
  }

  private applyCost(turns: DraftTurn[], tallied: NonNullable<RunFigures["tallied"]>): void {
    const later = new Set(this.main.builder.turns.slice(tallied.turns));
    const until = this.main.builder.turns[tallied.turns]?.endedAt ?? Infinity;
    const isTallied = (turn: DraftTurn): boolean =>
      !later.has(turn) && (turn.endedAt === null || (turn.endedAt >= tallied.since && turn.endedAt <= until));
    const dollars = [...this.tallies.values()].reduce((sum, total) => sum + total, -tallied.inherited);
    const cost = dollars > 0 ? { dollars, calls: turns.filter(isTallied).length } : undefined;
    for (const turn of turns) {
      const [before, statedCost] = [turn.usage.statedCost, isTallied(turn) ? cost : undefined];
      if (before?.dollars !== statedCost?.dollars || before?.calls !== statedCost?.calls)
        turn.usage = { ...turn.usage, statedCost };
    }
  }
}
