// Shows a JSON list as pages of shortened items.
import { LIST_ITEMS, SNIPPET } from "./constants";
import { reach, sliceWhole } from "./cut";
import type { Measure } from "./estimate";
import { partsOf, rootOf, sourceOf, type Part } from "./json-source";
import { isId } from "./kinds";

export interface List {
  text: string;
  items: Part[];
  /** The members that stand beside the array, as JSON. Empty if there are none. */
  besides: string;
}

/** How a list's pages are laid out. `room` is that of a later page, without its header. */
export interface Layout {
  id: string;
  room: number;
  measure: Measure;
  isFull: boolean;
}

/** The array that a JSON text is, or that is its longest member. */
export function listIn(text: string): List | undefined {
  const root = rootOf(text);
  const parts = partsOf(text, root);
  if (text[root.start] === "[") return { text, items: parts, besides: "" };
  const [longest] = [...parts].sort((a, b) => b.end - b.start - (a.end - a.start));
  if (!longest || text[longest.start] !== "[") return undefined;
  const others = parts.filter((part) => part !== longest).map((part) => memberOf(text, part));
  const besides = others.length > 0 ? `"besides":{${others.join(",")}},` : "";
  return { text, items: partsOf(text, longest), besides };
}

export function itemInFull({ text, items }: List, number: number): string | undefined {
  const item = items[number - 1];
  if (!item) return undefined;
  return text[item.start] === '"' ? (JSON.parse(sourceOf(text, item)) as string) : sourceOf(text, item);
}

export function listPage(list: List, from: number, to: number, isFirst: boolean, layout: Layout): string {
  const shown = list.items.slice(from, to).map((item) => shortItem(list.text, item, layout));
  return `{"total":${list.items.length},${isFirst ? list.besides : ""}"items":[${shown.join(",")}]}`;
}

/** The item at which each page ends. Undefined if the list form does not suit. */
export function listEnds(list: List, firstRoom: number, layout: Layout): number[] | undefined {
  const { room, measure, isFull } = layout;
  const { text, items, besides } = list;
  const besidesCost = besides.length > firstRoom * 4 ? Infinity : measure(besides);
  if (items.length === 0 || besidesCost > firstRoom / 3) return undefined;
  const frame = measure(listPage(list, 0, 0, false, layout));
  const shown = items.map((item) => shortItem(text, item, layout));
  const costOf = (from: number, to: number): number => measure(`${shown.slice(from, to).join(",")},`);
  const endFrom = (start: number, space: number, guess: number): number =>
    reach(
      start,
      Math.min(items.length, isFull ? Infinity : start + LIST_ITEMS),
      space - frame,
      guess,
      costOf,
    );

  const ends = [endFrom(0, firstRoom - besidesCost, LIST_ITEMS)];
  for (let [start, count] = [ends[0] ?? 0, LIST_ITEMS]; start < items.length;) {
    const end = endFrom(start, room, count * 0.9);
    if (end === start) return undefined;
    ends.push(end);
    [start, count] = [end, end - start];
  }
  return ends;
}

const memberOf = (text: string, part: Part): string => `${JSON.stringify(part.key)}:${sourceOf(text, part)}`;
const snipped = (text: string, length = SNIPPET): string =>
  JSON.stringify(`${sliceWhole(text, 0, length - 1)}…`);
const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|\s+/g;

/** The item with its texts cut or, if that is still large, its ids and its start. Numbers keep every digit. */
function shortItem(text: string, item: Part, { id, room, measure, isFull }: Layout): string {
  const source = sourceOf(text, item);
  // A full page should show five items even beside its guide.
  const most = isFull ? room / (LIST_ITEMS + 2) : room * 0.9;
  // No character costs six tokens, so a short form need not be measured.
  const fits = (form: string): boolean =>
    form.length * 6 < room || (form.length < most * 8 && measure(form) <= most);
  if (source.length <= SNIPPET && !source.includes("\n") && fits(source)) return source;

  let [key, cuts] = ["", 0];
  const short = source.replace(
    STRING_OR_SPACE,
    (_, string: string | undefined, colon: string | undefined) => {
      if (string === undefined) return "";
      if (colon) key = string.slice(1, -1);
      const value = !colon && string.length > SNIPPET ? (JSON.parse(string) as string) : "";
      if (value.length <= SNIPPET || isId(key, value)) return colon ? `${string}:` : string;
      cuts++;
      return snipped(value);
    },
  );
  const ref = `"page_ref":"${id}:item${Number(item.key) + 1}"`;
  const fields = short.startsWith("{") ? short.slice(1, -1) : `"snippet":${short}`;
  const fullest = cuts === 0 ? short : `{${fields},${ref}}`;
  if (fits(fullest)) return fullest;

  const ids = (short.startsWith("{") ? partsOf(text, item) : [])
    .filter((part) => !"[{".includes(text.charAt(part.start)))
    .filter((part) => isId(String(part.key), JSON.parse(sourceOf(text, part))))
    .map((part) => memberOf(text, part));
  const briefOf = (length: number): string =>
    `{${[...ids, `"snippet":${snipped(short, length)}`, ref].join(",")}}`;
  const brief = fits(briefOf(SNIPPET)) ? briefOf(SNIPPET) : briefOf(SNIPPET / 4);
  return brief.length < fullest.length ? brief : fullest;
}
