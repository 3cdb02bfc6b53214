// Shortens a value so that it still matches its schema. What it drops must be reachable in some other way.
import { changed } from "./copies";
import { pageEnd } from "./cut";
import { measureFor, type Model } from "./estimate";
import { isFields, isKept, type Fields } from "./kinds";
import { isWhole, shareOf, sizeOf } from "./sizes";

/** A shorter string may be a date or one of an enum. */
const LONGEST_CODE = 40;
/** An object with more keys is a table, whose keys no schema names. */
const MOST_NAMED_KEYS = 100;

export function mapFields(value: Fields, change: (field: unknown, key: string) => unknown): Fields {
  const keys = Object.keys(value).filter((key) => !isKept(value, key));
  return changed(value, Object.fromEntries(keys.map((key) => [key, change(value[key], key)])));
}

export function shorten(value: unknown, room: number, model: Model): unknown {
  if (isWhole(value) || sizeOf(value, room, model) <= room) return value;
  if (typeof value === "string" && value.length > LONGEST_CODE)
    return `${value.slice(0, pageEnd(value, 0, room - 4, measureFor(model, true)))}…`;
  if (!isFields(value) || "toJSON" in value) return value;
  if (!Array.isArray(value) && Object.keys(value).length <= MOST_NAMED_KEYS) {
    const share = shareOf(value, room, model);
    return mapFields(value, (field) => shorten(field, share, model));
  }
  const first: Array<[string, unknown]> = [];
  let left = room;
  for (const key of Object.keys(value)) {
    left -= sizeOf([key, value[key]], room, model);
    if (left < 0 && first.length > 0) break;
    first.push([key, shorten(value[key], room - 10, model)]);
  }
  return Array.isArray(value) ? first.map(([, item]) => item) : Object.fromEntries(first);
}
