// The user's own windows and prices, over those that the file and the price table give.
import type { Prices, Rates } from "../model/prices";
import type { Thread, Turn } from "../model/transcript";

export interface ModelSetting {
  window?: number | undefined;
  prices?: (Pick<Rates, "input" | "output"> & { [Key in keyof Rates]?: number | undefined }) | undefined;
}

/** By model id, with or without its date. A key that ends in `*` matches every id that starts so. */
export type ModelSettings = Record<string, ModelSetting>;

export function withModelSettings(thread: Thread, settings: ModelSettings): Thread {
  if (Object.keys(settings).length === 0) return thread;
  const known = new Map<string | null, { window?: number; prices?: Prices }>();
  const settingOf = (model: string | null): { window?: number; prices?: Prices } => {
    const setting = known.get(model) ?? lookUp(settings, model ?? "");
    known.set(model, setting);
    return setting;
  };
  const turns = thread.turns.map((turn): Turn => {
    const { window, prices = turn.prices } = settingOf(turn.model);
    const charges = turn.charges.map((charge) => ({
      ...charge,
      prices: settingOf(charge.model).prices ?? charge.prices,
    }));
    return { ...turn, prices, charges, ...(window && { window, windowSource: "user" }) };
  });
  return { ...thread, turns };
}

function lookUp(settings: ModelSettings, model: string): { window?: number; prices?: Prices } {
  const undated = model.replace(/([-@]\d{4}-?\d\d-?\d\d)?(\[\w+\])?$/, "");
  const fit = (key: string): number => {
    if (key === model || key === undated) return model.length + 1 + key.length;
    return key.endsWith("*") && model.startsWith(key.slice(0, -1)) ? key.length : 0;
  };
  const bestFirst = Object.entries(settings)
    .filter(([key]) => fit(key) > 0)
    .sort(([a], [b]) => fit(b) - fit(a))
    .map(([, setting]) => setting);
  const window = bestFirst.find((setting) => setting.window)?.window;
  const given = bestFirst.find((setting) => setting.prices)?.prices;
  if (!given) return { window };
  const { input, output, cacheRead = input, cacheWrite = input, cacheWriteHour = cacheWrite } = given;
  const base = { input, output, cacheRead, cacheWrite, cacheWriteHour };
  return { window, prices: { source: "user", base, tiers: [], webSearch: 0 } };
}
