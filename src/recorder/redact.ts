// Writes a value as JSON without some spans of its text, also where a span is escaped or runs over several strings.
import { isObject } from "../importers/json";

export const REMOVED = "[removed]";

export type Span = [start: number, end: number];
export type Finder = (text: string) => Span[];

/** A call's arguments are JSON in a string, and may quote JSON that does the same. */
const ESCAPE_DEPTH = 3;
const ESCAPE = /\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt])/g;
/** These spell a reply a second time, token by token or in numbers. No importer reads them. */
const SPELLING = /logprobs|token_ids/;
const HOLDS_SPELLING = /^(choices|candidates)$|output_text/;

/** One string of the value. It may continue the last one in its field. */
class Fragment {
  constructor(
    public text: string,
    readonly field: string,
    /** The `index` of each object around it, which tells interleaved blocks, choices and calls apart. */
    readonly lane: string,
  ) {}

  toJSON(): string {
    return this.text;
  }
}

/** Every string stays in its place, so a stream keeps its events. */
export function redactedJson(value: unknown, finders: Finder[], isStream: boolean): string {
  const fragments: Fragment[] = [];
  const redactName = (name: string): string => {
    const fragment = new Fragment(name, "", "");
    for (const find of finders) remove([fragment], find);
    return fragment.text;
  };
  const names = new Map<string, string>();
  const copy = (part: unknown, field: string, lane: string): unknown => {
    if (typeof part === "string") return fragments[fragments.push(new Fragment(part, field, lane)) - 1];
    if (Array.isArray(part)) return part.map((item: unknown) => copy(item, field, lane));
    if (!isObject(part)) return part;
    const inner = `${lane}/${typeof part.index === "number" ? part.index : 0}`;
    const spells = HOLDS_SPELLING.test(typeof part.type === "string" ? part.type : field);
    return Object.fromEntries(
      Object.entries(part)
        .filter(([name]) => !(spells && SPELLING.test(name)))
        .map(([name, item]) => {
          if (!names.has(name)) names.set(name, redactName(name));
          return [names.get(name) ?? name, copy(item, name, inner)];
        }),
    );
  };
  const copied = copy(value, "", "");

  const texts = isStream
    ? groupBy(fragments, ({ field, lane }) => field + lane)
    : fragments.map((fragment) => [fragment]);
  // A citation splits one sentence over blocks. This comes second, lest a whole key take the next block's first word.
  const acrossBlocks = groupBy(fragments, ({ field }) => field).filter(({ length }) => length > 1);
  for (const find of finders) for (const group of [...texts, ...acrossBlocks]) remove(group, find);
  return JSON.stringify(copied);
}

function groupBy(fragments: Fragment[], keyOf: (fragment: Fragment) => string): Fragment[][] {
  const groups = new Map<string, Fragment[]>();
  for (const fragment of fragments) {
    const key = keyOf(fragment);
    if (!groups.get(key)?.push(fragment)) groups.set(key, [fragment]);
  }
  return [...groups.values()];
}

/** The mark goes where a span starts, and later fragments lose their share of it. */
function remove(fragments: Fragment[], find: Finder): void {
  const whole = fragments.map(({ text }) => text).join("");
  const spans = spansIn(whole, find, ESCAPE_DEPTH);
  if (spans.length === 0) return;
  let [next, copiedTo, fragmentEnd] = [0, 0, 0];
  for (const fragment of fragments) {
    fragmentEnd += fragment.text.length;
    fragment.text = "";
    for (let span = spans[next]; span && span[0] < fragmentEnd; span = spans[++next]) {
      fragment.text += whole.slice(copiedTo, span[0]) + REMOVED;
      copiedTo = span[1];
    }
    fragment.text += whole.slice(copiedTo, fragmentEnd);
    copiedTo = Math.max(copiedTo, fragmentEnd);
  }
}

/** In order, and none overlaps another. */
function spansIn(text: string, find: Finder, depth: number): Span[] {
  const plain = depth > 0 ? text.replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string) : text;
  const escaped = plain === text ? [] : beforeUnescaping(text, spansIn(plain, find, depth - 1));
  const merged: Span[] = [];
  for (const span of [...find(text), ...escaped].sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else merged.push(span);
  }
  return merged;
}

function beforeUnescaping(text: string, spans: Span[]): Span[] {
  const escapes = text.matchAll(ESCAPE);
  let escape = escapes.next().value;
  let shift = 0;
  const place = (position: number): number => {
    for (; escape && escape.index < position + shift; escape = escapes.next().value)
      shift += escape[0].length - 1;
    return position + shift;
  };
  return spans.map(([start, end]) => [place(start), place(end)]);
}
