// Counts and times. One that cannot be true reads as absent, and whoever is reading the file hears of it.
import type { Service, StatedCost } from "../model/prices";
import { asIndex } from "./json";

export type Figure = "usage" | "time";

/** Set only during `onImpossibleFigure`. As a parameter, it would pass through most functions of every importer. */
let listener: ((figure: Figure) => void) | undefined;

/** Tells `listen` of each figure that the synchronous `read` drops. */
export function onImpossibleFigure<T>(listen: (figure: Figure) => void, read: () => T): T {
  const outer = listener;
  listener = listen;
  try {
    return read();
  } finally {
    listener = outer;
  }
}

/** A token count. Null for anything that cannot be one. */
export function asCount(value: unknown): number | null {
  const count = asIndex(value);
  if (count === null && value !== undefined && value !== null) listener?.("usage");
  return count;
}

/** One call's cost in US dollars. Agents write zero where they know no price. */
export function asStatedCost(value: unknown): StatedCost | undefined {
  return typeof value === "number" && value > 0 && value < 1e9 ? { dollars: value, calls: 1 } : undefined;
}

/** An ISO date, or a number of seconds or milliseconds since 1970, in milliseconds. */
export function asTime(value: unknown): number | null {
  const time = typeof value === "string" ? Date.parse(value) : value;
  if (typeof time !== "number" || value === "" || time === 0) return null;
  if (time > 0 && time < 1e14) return time < 1e11 ? time * 1000 : time;
  listener?.("time");
  return null;
}

/** From a provider's `speed`, `service_tier` or `trafficType`. Undefined for the standard service. */
export function asService(...values: unknown[]): Service | undefined {
  const words = values.filter((value) => typeof value === "string").join(" ");
  return (["fast", "priority", "flex", "batch"] as const).find((service) =>
    words.toLowerCase().includes(service),
  );
}
