// Finds the parts of a JSON text in its source. Parsing them and writing them again would round their numbers.

/** A value's place in the text, and its key or index in what holds it. */
export interface Part {
  key: string | number;
  start: number;
  end: number;
}

/** Undefined unless the text is a JSON object or array. The functions below take only such a text. */
export function parsedJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export const rootOf = (text: string): Part => ({
  key: "",
  start: text.search(/\S/),
  end: text.trimEnd().length,
});

export const sourceOf = (text: string, { start, end }: Part): string => text.slice(start, end);

function stringEnd(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); ; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
}

/** The items of an array or the members of an object. Any other value has none. */
export function partsOf(text: string, { start, end }: Part): Part[] {
  const parts: Part[] = [];
  if (text[start] !== "[" && text[start] !== "{") return parts;
  let [depth, from, to] = [0, -1, -1];
  let key: string | undefined;
  for (let at = start + 1; at < end; at++) {
    const character = text.charAt(at);
    if (character <= " ") continue;
    if (depth === 0 && character === ":") {
      key = JSON.parse(text.slice(from, to)) as string;
      from = -1;
    } else if (depth === 0 && (character === "," || at === end - 1)) {
      if (from >= 0) parts.push({ key: key ?? parts.length, start: from, end: to });
      from = -1;
    } else {
      if (from < 0) from = at;
      if (character === '"') at = stringEnd(text, at) - 1;
      else if (character === "[" || character === "{") depth++;
      else if (character === "]" || character === "}") depth--;
      to = at + 1;
    }
  }
  return parts;
}

/** A key, an index, or a range of items that leaves out its end. */
export type Step = string | number | { from: number; to: number | undefined };

const STEP = /\.?([^.[\]]+)|\.?\[(?:(-?\d+)|(-?\d*):(-?\d*)|(\*)|("(?:[^"\\]|\\.)*")|'([^']*)')\]/gy;

/** Undefined if it is not a path. */
export function stepsOf(written: string): Step[] | undefined {
  const path = written.replace(/^\$(?=[.[]|$)/, "");
  const matches = Array.from(path.matchAll(STEP));
  if (matches.map(([step]) => step).join("") !== path) return undefined;
  return matches.map(([, name, index, from, to, all, quoted, singleQuoted]): Step => {
    if (index !== undefined) return Number(index);
    if (all !== undefined || name === "*" || from !== undefined)
      return { from: Number(from ?? 0), to: to ? Number(to) : undefined };
    return name ?? singleQuoted ?? String((parsedJson(`[${quoted ?? ""}]`) as unknown[] | undefined)?.[0]);
  });
}

/** The JSON at a path: an array if the path picks several. Undefined if there is nothing. */
export function jsonAt(text: string, steps: Step[]): string | undefined {
  let found = [rootOf(text)];
  for (const step of steps) {
    found = found.flatMap((holder) => {
      const parts = partsOf(text, holder);
      if (typeof step === "object") return parts.slice(step.from, step.to);
      const key = String(typeof step === "number" && step < 0 ? parts.length + step : step);
      // Of two members with one key, a parser keeps the last.
      return parts.filter((part) => String(part.key) === key).slice(-1);
    });
  }
  const sources = found.map((part) => sourceOf(text, part));
  const picksSeveral = steps.some((step) => typeof step === "object");
  return picksSeveral && sources.length > 0 ? `[${sources.join(",")}]` : sources[0];
}
