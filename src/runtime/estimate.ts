// Sizes a text in one pass, by the pairs of characters in it.
import { MOST_CHARACTERS_PER_TOKEN } from "./constants";
import {
  CLASSES,
  CLAUDE_SCRIPT_FACTOR,
  O200K_MARGIN,
  O200K_PAIRS,
  O200K_SCRIPTS,
  UNICODE_ESCAPE,
  WEIGHTS,
  type Family,
} from "./weights";

/** Gives the tokens of a text. */
export type Measure = (text: string) => number;

/** What is known of the model. */
export interface Model {
  /** Without this or `count`, a page is cut for whichever family finds it largest. */
  family?: Family | undefined;
  count?: Measure | undefined;
}

/** In hundredths of a token: a class after a class, row by row, and what each script adds. */
export interface Costs {
  pairs: number[];
  scripts: number[];
}

const CLASS_NAMES = Object.keys(CLASSES);
const LINE_BREAK = CLASS_NAMES.indexOf("lineBreak");
const OTHER = CLASS_NAMES.indexOf("other");

/** The profiler's features, as pairs. On ASCII text it gives the profiler's own estimate. */
function claudeCosts(weights: (typeof WEIGHTS)[Family]): Costs {
  const groupOf = (name: string): string =>
    name.replace(/^(lower\d|upper)$/, "letter").replace(/quote|joiner/, "punctuation");
  const opening: Record<string, number> = {
    letter: weights.words,
    digit: weights.numbers,
    punctuation: weights.punctuationRuns - weights.punctuationChanges,
    lineBreak: weights.lineBreakRuns,
    tab: weights.tabRuns,
  };
  const each: Record<string, number> = {
    letter: weights.lowerCase,
    digit: weights.digits,
    punctuation: weights.punctuationChanges,
  };
  const repeatOf = (name: string): number =>
    name === "space" ? weights.spaceRuns : groupOf(name) === "punctuation" ? 0 : changeTo(name, name);
  const costOf = (last: string, next: string): number =>
    next === "repeat" ? repeatOf(last) : changeTo(last, next);
  const changeTo = (last: string, next: string): number =>
    (groupOf(last) === groupOf(next) ? 0 : (opening[groupOf(next)] ?? 0)) +
    (next === "upper" ? weights.upperCase : (each[groupOf(next)] ?? 0)) +
    (next === "upper" && last.startsWith("lower") ? weights.humps : 0);
  return {
    pairs: CLASS_NAMES.flatMap((last) => CLASS_NAMES.map((next) => Math.round(100 * costOf(last, next)))),
    scripts: O200K_SCRIPTS.map(([, weight]) =>
      Math.min(300, Math.max(Math.round(100 * weights.nonAscii), weight * CLAUDE_SCRIPT_FACTOR)),
    ),
  };
}

const withMargin = (weight: number): number => Math.round(weight * O200K_MARGIN);

export const COSTS: Record<Family, Costs> = {
  claude: claudeCosts(WEIGHTS.claude),
  "claude-4.7": claudeCosts(WEIGHTS["claude-4.7"]),
  o200k: {
    pairs: O200K_PAIRS.flat().map(withMargin),
    scripts: O200K_SCRIPTS.map(([, weight]) => withMargin(weight)),
  },
};

/** Inside JSON, a character of these classes is a backslash and then one of another. */
const ESCAPES: Record<string, string> = { lineBreak: "lower4", tab: "lower3", quote: "quote" };

/** For a text that may reach the model as it is or inside JSON: the higher cost of the two. */
export function escapedCosts({ pairs, scripts }: Costs): Costs {
  const pair = (last: string, next: string): number =>
    pairs[CLASS_NAMES.indexOf(last) * 16 + CLASS_NAMES.indexOf(next)] as number;
  const escaped = (last: string, next: string): number => {
    const [before, letter] = [ESCAPES[last] ?? last, ESCAPES[next === "repeat" ? last : next]];
    return letter ? pair(before, "punctuation") + pair("punctuation", letter) : pair(before, next);
  };
  return {
    pairs: CLASS_NAMES.flatMap((last) =>
      CLASS_NAMES.map((next) => Math.max(pair(last, next), escaped(last, next))),
    ),
    scripts: [UNICODE_ESCAPE, ...scripts.slice(1)],
  };
}

const RAW_COSTS = new Map(Object.entries(COSTS));
const ESCAPED_COSTS = new Map(Array.from(RAW_COSTS, ([family, costs]) => [family, escapedCosts(costs)]));

/** Each UTF-16 unit's class, and above that its script, counted from 1. Filled in as units are met. */
const unitKinds = new Uint8Array(0x10000).fill(255);
const SCRIPT_PATTERNS = O200K_SCRIPTS.map(([characters]) => new RegExp(`[${characters}]`));
/** How often each pair of classes was met, and then each script. */
const kindCounts = new Int32Array(256 + SCRIPT_PATTERNS.length);

function classify(unit: number): number {
  const character = String.fromCharCode(unit);
  const listed = Object.values(CLASSES).findIndex((characters) => characters.includes(character));
  const script = SCRIPT_PATTERNS.findIndex((pattern) => pattern.test(character));
  return (unitKinds[unit] = listed >= 0 ? listed : OTHER | ((script + 1) << 4));
}

/** Every character of a result passes through here, so it only counts, and the costs are applied to the counts. */
function countKinds(text: string, kinds: Uint8Array, counts: Int32Array): void {
  let last = LINE_BREAK;
  let lastUnit = 0x10000;
  for (let at = 0, { length } = text; at < length; at++) {
    const unit = text.charCodeAt(at);
    let kind = kinds[unit] as number;
    if (kind > 15) {
      if (kind === 255) kind = classify(unit);
      if (kind > 15) (counts[255 + (kind >> 4)] as number)++;
      kind &= 15;
    }
    // A space is class 0 and a repeat class 1. Branches here would double the time.
    const repeats = ((unit ^ lastUnit) - 1) >>> 31;
    (counts[(last << 4) | (kind & (repeats - 1)) | repeats] as number)++;
    last = kind | (repeats & ((kind - 1) >>> 31));
    lastUnit = unit;
  }
}

function estimate(text: string, families: Costs[]): number {
  countKinds(text, unitKinds, kindCounts.fill(0));
  const dot = (costs: number[], offset: number): number =>
    costs.reduce((sum, cost, index) => sum + cost * (kindCounts[offset + index] as number), 0);
  return Math.max(...families.map(({ pairs, scripts }) => dot(pairs, 0) + dot(scripts, 256))) / 100;
}

function backslashesIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", at + 1)) count++;
  return count;
}

/** With `mayBeEscaped`, a text also fits inside JSON. */
export function measureFor({ family, count }: Model, mayBeEscaped = false): Measure {
  const costs = mayBeEscaped ? ESCAPED_COSTS : RAW_COSTS;
  const known = family && costs.get(family);
  const families = known ? [known] : Array.from(costs.values());
  const tokensOf: Measure = count
    ? (text) => count(mayBeEscaped ? JSON.stringify(text).slice(1, -1) : text)
    : (text) => estimate(text, families) + (mayBeEscaped ? backslashesIn(text) / 2 : 0);
  return (text) => Math.max(tokensOf(text), text.length / MOST_CHARACTERS_PER_TOKEN);
}
