// A turn's figures, from the file and from what is known of its model.
import type { BilledUsage, DraftTurn } from "../model/draft";
import type { Charge, Service } from "../model/prices";
import type { Turn } from "../model/transcript";
import { MAX_MODEL_LENGTH, traitsOf } from "./models";
import { pricesOf } from "./prices";

export function turnOf(
  turn: DraftTurn,
  sizing: Pick<Turn, "index" | "unlogged" | "outputIsLowerBound" | "events">,
  otherWindows: ReadonlySet<string | null>,
): Turn {
  const { usage, startedAt, endedAt } = turn;
  const model = modelOf(turn);
  const total = usage.input || null;
  const time = startedAt ?? endedAt;
  const window = otherWindows.has(model) ? null : listedWindow(turn);
  const own = total === null ? [] : [usage];
  return {
    index: sizing.index,
    unlogged: sizing.unlogged,
    outputIsLowerBound: sizing.outputIsLowerBound,
    events: sizing.events,
    model,
    reportedInputTokens: total,
    window,
    windowSource: window === null ? null : turn.window === null ? "model" : "file",
    outputTokens: total !== null || usage.output ? usage.output : null,
    outputWasCut: turn.outputWasCut,
    cacheReadTokens: total === null ? null : usage.cacheRead,
    cacheWriteTokens: total === null ? null : usage.cacheWrite,
    prices: pricesOf(model, time, usage.service),
    charges: (usage.billed ?? own).map((billed) => chargeOf(billed, model, time, usage.service)),
    statedCost: usage.statedCost,
    webSearches: usage.webSearches ?? 0,
    time,
    appliedEdits: turn.appliedEdits,
    latencyMs: startedAt !== null && endedAt !== null && endedAt > startedAt ? endedAt - startedAt : null,
  };
}

/** A part that a file gives as larger than its whole is cut to fit, so that no cost is negative. */
function chargeOf(
  usage: BilledUsage,
  turnModel: string | null,
  time: number | null,
  turnService: Service | undefined,
): Charge {
  const model = usage.model?.slice(0, MAX_MODEL_LENGTH) ?? turnModel;
  const service = usage.service ?? (model === turnModel ? turnService : undefined);
  const input = usage.input ?? 0;
  const cacheRead = Math.min(usage.cacheRead ?? 0, input);
  const cacheWrite = Math.min(usage.cacheWrite ?? 0, input - cacheRead);
  return {
    model,
    prices: pricesOf(model, time, service),
    service,
    input,
    output: usage.output ?? 0,
    cacheRead,
    cacheWrite,
    cacheWriteHour: Math.min(usage.cacheWriteHour ?? 0, cacheWrite),
    isSum: usage.isSum ?? false,
  };
}

/** One model id can stand for several windows. A prompt above the listed one shows that this run had another. */
export function modelsWithOtherWindows(turns: DraftTurn[]): Set<string | null> {
  return new Set(
    turns.filter((turn) => (turn.usage.input ?? 0) > (listedWindow(turn) ?? Infinity)).map(modelOf),
  );
}

function listedWindow({ window, model }: DraftTurn): number | null {
  return window ?? traitsOf(model).window;
}

function modelOf({ model }: DraftTurn): string | null {
  return model?.slice(0, MAX_MODEL_LENGTH) ?? null;
}
