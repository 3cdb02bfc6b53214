// What calls cost. docs/cost.md describes the method.
import type { Charge, Prices, Rates } from "../model/prices";
import type { Turn } from "../model/transcript";

/** US dollars, by what they paid for. */
export interface Bill {
  cacheRead: number;
  cacheWrite: number;
  /** Input that was neither read from the cache nor written to it. */
  input: number;
  output: number;
  searches: number;
}

export interface RunCost {
  /** Null when no turn has a cost. */
  dollars: number | null;
  isEstimate: boolean;
  /** Turns that `dollars` leaves out, for want of a price or of usage. */
  unpricedTurns: number;
}

const MILLION = 1e6;

export function ratesAt({ base, tiers }: Prices, promptTokens: number): Rates {
  return tiers.findLast(({ above }) => promptTokens > above)?.rates ?? base;
}

export function chargeBill(charge: Charge): Bill | null {
  if (!charge.prices) return null;
  const { input, output, cacheRead, cacheWrite, cacheWriteHour } = charge;
  // A sum can be past a tier that none of its prompts reached.
  const rates = ratesAt(charge.prices, charge.isSum ? 0 : input);
  return {
    cacheRead: (cacheRead * rates.cacheRead) / MILLION,
    cacheWrite:
      ((cacheWrite - cacheWriteHour) * rates.cacheWrite + cacheWriteHour * rates.cacheWriteHour) / MILLION,
    input: ((input - cacheRead - cacheWrite) * rates.input) / MILLION,
    output: (output * rates.output) / MILLION,
    searches: 0,
  };
}

/** Null when the price or the usage is unknown. */
export function turnBill({ charges, prices, webSearches }: Turn): Bill | null {
  if (charges.length === 0) return null;
  const searches = webSearches * (prices?.webSearch ?? 0);
  const sum = { cacheRead: 0, cacheWrite: 0, input: 0, output: 0, searches };
  for (const charge of charges) {
    const bill = chargeBill(charge);
    if (!bill) return null;
    sum.cacheRead += bill.cacheRead;
    sum.cacheWrite += bill.cacheWrite;
    sum.input += bill.input;
    sum.output += bill.output;
  }
  return sum;
}

export function turnCost(turn: Turn): number | null {
  const bill = turnBill(turn);
  return bill && bill.cacheRead + bill.cacheWrite + bill.input + bill.output + bill.searches;
}

/** Whether the real cost may be higher: the log lacks part of the output, hides which tier applied, or names a dearer one that has no listed price. */
export function costIsEstimate({ charges, outputTokens, outputIsLowerBound }: Turn): boolean {
  return (
    charges.length > 0 &&
    (outputTokens === null ||
      outputIsLowerBound ||
      charges.some(
        ({ isSum, input, prices }) =>
          prices?.isFloor ?? (isSum && input > (prices?.tiers[0]?.above ?? Infinity)),
      ))
  );
}

/** The turns whose cost is the file's own figure: they lack a price, and no call that it is for is missing. */
export function turnsAtStatedCost(turns: readonly Turn[]): Set<Turn> {
  const alone = turns.filter((turn) => turn.statedCost?.calls === 1 && turnCost(turn) === null);
  const together = turns.filter(({ statedCost }) => statedCost && statedCost.calls > 1);
  const isNeeded =
    together.length === together[0]?.statedCost?.calls &&
    together.some(({ charges }) => charges.some(({ prices }) => !prices));
  return new Set(isNeeded ? alone.concat(together) : alone);
}

/** At known prices, and else as the file states it. */
export function runCost(turns: readonly Turn[]): RunCost {
  const stated = turnsAtStatedCost(turns);
  const sum = pricedCost(stated.size > 0 ? turns.filter((turn) => !stated.has(turn)) : turns);
  for (const { statedCost } of stated)
    if (statedCost) sum.dollars = (sum.dollars ?? 0) + statedCost.dollars / statedCost.calls;
  return sum;
}

/** At known prices alone, which is all that a replay and the run that it replays can be compared by. */
export function pricedCost(turns: readonly Turn[]): RunCost {
  const sum: RunCost = { dollars: null, isEstimate: false, unpricedTurns: 0 };
  for (const turn of turns) {
    const cost = turnCost(turn);
    if (cost === null) sum.unpricedTurns++;
    else {
      sum.dollars = (sum.dollars ?? 0) + cost;
      sum.isEstimate ||= costIsEstimate(turn);
    }
  }
  return sum;
}

/** The charge for the prompt that the turn's bar shows. */
export function windowCharge({ charges, reportedInputTokens }: Turn): Charge | undefined {
  return charges.findLast(({ input }) => input === reportedInputTokens) ?? charges.at(-1);
}

/** Dollars for one token of a prompt: read from the cache, or sent anew at this call's mix of writes and plain input. */
export function tokenRates(charge: Charge | undefined): { cached: number; fresh: number } | null {
  const bill = charge && chargeBill(charge);
  if (!bill || !charge.prices) return null;
  const rates = ratesAt(charge.prices, charge.isSum ? 0 : charge.input);
  const freshTokens = charge.input - charge.cacheRead;
  return {
    cached: rates.cacheRead / MILLION,
    fresh: freshTokens > 0 ? (bill.cacheWrite + bill.input) / freshTokens : rates.input / MILLION,
  };
}
