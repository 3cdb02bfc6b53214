/** Finds a query literally, in any letter case, and also as JSON spells it: arguments and many payloads are JSON. */
export function searchPattern(query: string): RegExp {
  const spellings = new Set([JSON.stringify(query).slice(1, -1), query]);
  return new RegExp(
    [...spellings].map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
    "giu",
  );
}
