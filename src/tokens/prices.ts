// List prices, from the table that ships in @pydantic/genai-prices. Nothing is fetched.
import { isDeepStrictEqual } from "node:util";
import {
  calcPrice,
  type ModelPrice,
  type PriceCalculation,
  type PriceContext,
  type PriceOptions,
} from "@pydantic/genai-prices";
import type { Prices, Rates, Service } from "../model/prices";
import { bareModelId } from "./models";

/** Some prices depend on the time of day, in steps of half an hour. */
const PERIOD_MS = 30 * 60 * 1000;

const byPeriod = new Map<string, Prices | null>();
/** One object for each row of the table, so that a long run's turns share it. */
const byRow = new WeakMap<ModelPrice, Prices | null>();

/** At the given time, or today. Null for a model that the table lacks. */
export function pricesOf(model: string | null, time: number | null, service?: Service): Prices | null {
  if (!model) return null;
  const period = Math.floor((time ?? Date.now()) / PERIOD_MS);
  const key = `${period} ${service ?? ""} ${model}`;
  if (!byPeriod.has(key)) byPeriod.set(key, lookUp(model, new Date(period * PERIOD_MS), service));
  return byPeriod.get(key) ?? null;
}

function lookUp(loggedId: string, timestamp: Date, stated: Service | undefined): Prices | null {
  // An agent's suffix, such as `[1m]`, is no part of the id. A gateway puts the fast service there.
  const id = loggedId.replace(/\[\w+\]$/, "");
  const model = id.includes("claude") ? id.replace(/-fast$/, "") : id;
  const service = model === id ? stated : "fast";
  const listed = listing(model, { timestamp });
  const standard = listed && pricesIn(listed.model_price);
  if (!listed || !standard || !service) return standard;

  const priceContext: PriceContext =
    service === "batch" ? { processing: service } : { service_tier: service };
  // For a service that it lacks, at least at that date, the table answers with the standard price.
  const served = [
    listing(model, { timestamp, priceContext }),
    service === "fast" ? fastListing(listed, timestamp) : null,
  ].find((other) => other && !isDeepStrictEqual(other.model_price, listed.model_price));
  if (served) return pricesIn(served.model_price);
  // The standard price is too high for a cheaper service, and a floor for a dearer one.
  return service === "flex" || service === "batch" ? null : { ...standard, isFloor: true };
}

function listing(model: string, options: PriceOptions): PriceCalculation | null {
  // Bedrock charges more than Anthropic in some regions. A gateway's model is priced as its maker lists it.
  const bedrockId = /(?:^|\/)((?:\w+\.)?(?:anthropic|amazon|meta|mistral)\..*)/.exec(model)?.[1];
  return (
    (bedrockId ? calcPrice({}, bedrockId, { ...options, providerId: "aws" }) : null) ??
    calcPrice({}, bareModelId(model), options) ??
    (model.includes("/") ? calcPrice({}, model, { ...options, providerId: "openrouter" }) : null)
  );
}

/** The table has Anthropic's fast prices only as models of OpenRouter, which passes them on. */
function fastListing({ model }: PriceCalculation, timestamp: Date): PriceCalculation | null {
  const id = `anthropic/${model.id.replace(/(?<=\d)-(?=\d$)/, ".")}-fast`;
  const listed = calcPrice({}, id, { timestamp, providerId: "openrouter" });
  return listed?.model.id === id ? listed : null;
}

function pricesIn(row: ModelPrice): Prices | null {
  if (!byRow.has(row)) byRow.set(row, fromRow(row));
  return byRow.get(row) ?? null;
}

function fromRow(row: ModelPrice): Prices | null {
  if (row.input_mtok === undefined) return null;
  const starts = Object.values(row).flatMap((price) =>
    typeof price === "object" ? price.tiers.map(({ start }) => start) : [],
  );
  return {
    source: "list",
    base: ratesFrom(row, -1),
    tiers: [...new Set(starts)]
      .sort((a, b) => a - b)
      .map((above) => ({ above, rates: ratesFrom(row, above) })),
    webSearch: (priceFrom(row.web_searches_kcount, -1) ?? 0) / 1000,
  };
}

/** A provider that lists no price for the cache charges it as input. */
function ratesFrom(row: ModelPrice, start: number): Rates {
  const input = priceFrom(row.input_mtok, start) ?? 0;
  const cacheWrite = priceFrom(row.cache_write_mtok, start) ?? input;
  return {
    input,
    output: priceFrom(row.output_mtok, start) ?? 0,
    cacheRead: priceFrom(row.cache_read_mtok, start) ?? input,
    cacheWrite,
    cacheWriteHour: priceFrom(row.cache_write_1h_mtok, start) ?? cacheWrite,
  };
}

function priceFrom(price: ModelPrice[string], start: number): number | undefined {
  if (typeof price !== "object") return price;
  return price.tiers.findLast((tier) => tier.start <= start)?.price ?? price.base;
}
