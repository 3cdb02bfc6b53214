// Narrowing for parsed JSON. Producers add and drop fields freely, so a wrong type reads as absent.

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asObjects(value: unknown): JsonObject[] {
  return asArray(value).filter(isObject);
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Far above any window, and low enough for sums over a run to stay exact. */
const MAX_COUNT = 1e9;

/** A whole number, such as a position. For usage in a transcript, `asCount` also warns. */
export function asIndex(value: unknown): number | null {
  const index = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return typeof index === "number" && Number.isInteger(index) && index >= 0 && index <= MAX_COUNT
    ? index
    : null;
}

/** A string as it is, anything else as JSON. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

export const MAX_NESTING = 500;

/** Undefined when the text is not JSON, or is nested so deeply that walking it could overflow the stack. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return text.length > 2 * MAX_NESTING && isDeeperThan(MAX_NESTING, value) ? undefined : value;
  } catch {
    return undefined;
  }
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(levels - 1, item));
  for (const key in value) {
    const field = (value as JsonObject)[key];
    if (typeof field === "object" && isDeeperThan(levels - 1, field)) return true;
  }
  return false;
}
