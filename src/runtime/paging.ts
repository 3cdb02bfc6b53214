// Context Budget paging helper, version 1. MIT licence. This copy is yours: it is never overwritten.
// A tool result over budget is stored whole, and the model gets it one page at a time.
// CONTEXT_BUDGET_STORE=on, off or a folder says whether results are also kept on disk.

export const PAGE_REF = "To read more of a paged result, the page_ref that it gave. Otherwise omit.";
export const READ_PAGE =
  "Reads more of a paged tool result. page_ref is ID:3 for page 3, ID:item3 for item 3 of a list, " +
  "or ID:100-900 for that range of characters.";

/** The store's limits. The results used longest ago go first, and the newest always stays. */
const MAX_RESULTS = 500;
const MAX_SIZE = 64_000_000;
const LIST_ITEMS = 5;
const SNIPPET = 200;
/** In tokens: what a provider wraps around a result, what a tool wraps around a page, the smallest page. */
const FRAMING = 31;
const WRAPPING = 40;
const MIN_PAGE = 160;

type Fields = Record<string, unknown>;
type Stored = { version: 1; tool: string; tokens: number; pages: string[]; items: string[] };
type Job = { tool: string; tokens: number; asList: boolean; made: Map<string, Stored>; dropped?: boolean };

/** Returns `value` if it fits in `tokens`, or else the same kind of value holding the first page. */
export function paginate<T>(value: T, tool: string, tokens = 2000): T {
  return bound(value, tool, tokens, false) as T;
}

/** Like `paginate`, but a page of a list holds a few items, shortened. */
export function paginateList<T>(value: T, tool: string, tokens = 2000): T {
  return bound(value, tool, tokens, true) as T;
}

/** The page, item or range that `ref` names, or a message that tells the model what to do. */
export function readPage(ref: unknown): string {
  const parts = typeof ref === "string" ? /^([0-9a-f]{32}):(item)?(\d+)(?:-(\d+))?$/.exec(ref.trim()) : null;
  const [, id = "", isItem, from, to] = parts ?? [];
  const stored = id ? load(id) : undefined;
  if (!stored) {
    return "[Unknown or expired page_ref. Repeat the original call without page_ref if it is safe to run again.]";
  }
  const { tool, tokens, pages, items } = stored;
  const number = Number(from);
  if (!isItem && !to) {
    if (number >= 1 && number <= pages.length) return serve(id, stored, number);
    return `[No such page. This result has pages 1 to ${pages.length}.]`;
  }
  const text = isItem ? items[number - 1] : pages.join("").slice(number, Number(to)) || undefined;
  if (text === undefined) return `[No such item or range. This result has pages 1 to ${pages.length}.]`;
  const job: Job = { tool, tokens, asList: false, made: new Map() };
  const page = firstPage(text, tokens - FRAMING - WRAPPING, job);
  save(job, id);
  return page;
}

// Fitting a value, without changing its kind

function bound(value: unknown, tool: string, tokens: number, asList: boolean): unknown {
  const job: Job = { tool, tokens: tokens > 200 ? tokens : 200, asList, made: new Map() };
  const room = job.tokens - FRAMING;
  try {
    if (isFields(value) && typeof value["then"] === "function") {
      return Promise.resolve<unknown>(value).then((result) => bound(result, tool, tokens, asList));
    }
    if (isWhole(value) || (typeof value === "string" && estimate(value, room) <= room)) return value;
    const isMcp = isFields(value) && !("toJSON" in value) && isBlocks(value["content"]);
    const result = isMcp
      ? fitMcp(value, room, job)
      : fit(value, typeof value === "string" ? room - WRAPPING : room, job);
    save(job);
    return result;
  } catch {
    return value; // It has no JSON, so it is the framework's to deal with.
  }
}

function fit(value: unknown, room: number, job: Job): unknown {
  if (isWhole(value) || size(value, room) <= room) return value;
  if (typeof value === "string") return firstPage(value, room, job);
  if (isBlocks(value)) return fitBlocks(value, room, job);
  const uncut: unknown[] = [];
  const json = textOf(value, uncut);
  if (Array.isArray(value) && uncut.length === 0) return shapedLike(value, firstPage(json, room - 10, job));
  if (!isFields(value) || "toJSON" in value) return value;
  const share = shareOf(value, room);
  const isFixed = ([key, field]: [string, unknown]): boolean =>
    (isId(key, field) || isWhole(field)) && size(field, room) > Math.max(room / 2, MIN_PAGE);
  if (share >= MIN_PAGE || uncut.length > 0 || Object.entries(value).some(isFixed)) {
    return mapFields(value, (field) => fit(field, Math.max(share, MIN_PAGE), job));
  }
  // Too many large fields for a page each: shorten them, and page the whole beside them.
  const short = trim(value, room / 2, job) as Fields;
  const ids = Object.fromEntries(Object.entries(value).filter(([key, field]) => isId(key, field)));
  const kept = [short, ids].find((fields) => size(fields, room) + MIN_PAGE <= room) ?? {};
  return { ...kept, page: firstPage(json, room - size(kept, room) - 10, job) };
}

function fitBlocks(blocks: Fields[], room: number, job: Job): Fields[] {
  const texts = blocks.filter(isText);
  const strings = texts.map((block) => block["text"]);
  if (estimate(strings.join("\n"), room) <= room) return blocks;
  const share = shareOf(strings, room - 20 * texts.length);
  if (share >= MIN_PAGE)
    return blocks.map((b) => (isText(b) ? { ...b, text: fit(b["text"], share, job) } : b));
  const isBare = texts.every((block) => Object.keys(block).length === 2);
  const text = firstPage(isBare ? strings.join("\n") : JSON.stringify(texts), room - 20, job);
  return [{ type: "text", text }, ...blocks.filter((block) => !isText(block))];
}

function fitMcp(result: Fields, room: number, job: Job): Fields {
  const { content, structuredContent, ...others } = result as {
    content: Fields[];
    structuredContent?: unknown;
  };
  if (size(others, room) > room / 2) return fit(result, room, job) as Fields;
  // A client shows the model the text or the structure, so one is not added to the other.
  if (size(content, room) <= room && size(structuredContent, room) <= room) return result;
  const left = room - size(others, room) - 20;
  if (structuredContent === undefined) return { ...result, content: fitBlocks(content, left, job) };
  const trimmed = trim(structuredContent, left / 2, job);
  const json = JSON.stringify(structuredContent);
  const isInText = content.some((block) => JSON.stringify(parse(block["text"])) === json);
  const blocks = job.dropped && !isInText ? [...content, { type: "text", text: json }] : content;
  const forText = Math.max(left - size(trimmed, room), left / 2);
  return { ...result, content: fitBlocks(blocks, forText, job), structuredContent: trimmed };
}

/** Shortens a value so that it still matches its schema. */
function trim(value: unknown, room: number, job: Job): unknown {
  if (isWhole(value) || size(value, room) <= room) return value;
  if (typeof value === "string" && room >= MIN_PAGE) return firstPage(value, room, job);
  // A short string may be a date or one of an enum.
  if (typeof value === "string" && value.length > 40) {
    job.dropped = true;
    return `${prefix(value, "…", room)}…`;
  }
  if (!isFields(value) || "toJSON" in value) return value;
  const entries = Object.entries(value);
  if (!Array.isArray(value) && entries.length <= 100) {
    const share = shareOf(value, room);
    return mapFields(value, (field) => trim(field, share, job));
  }
  job.dropped = true;
  let left = room;
  const count = entries.findIndex((entry) => (left -= size(entry, room)) < 0);
  const first = entries
    .slice(0, Math.max(count, 1))
    .map(([key, v]) => [key, trim(v, room - 10, job)] as const);
  return Array.isArray(value) ? first.map(([, item]) => item) : Object.fromEntries(first);
}

/** The most that any one field may take. Small fields leave what they do not need to the large ones. */
function shareOf(fields: object, room: number): number {
  const sizes: number[] = [];
  let left = room;
  for (const [key, field] of Object.entries(fields)) {
    left -= size(key, room) + 1;
    if (isId(key, field) || isWhole(field)) left -= size(field, room);
    else sizes.push(size(field, room));
  }
  for (const [index, needed] of sizes.sort((a, b) => a - b).entries()) {
    if (needed > left / (sizes.length - index)) return left / (sizes.length - index);
    left -= needed;
  }
  return room;
}

function mapFields(value: Fields, change: (field: unknown) => unknown): unknown {
  const entries = Object.entries(value).map(([key, v]) => [key, isId(key, v) ? v : change(v)] as const);
  if (entries.every(([key, field]) => field === value[key])) return value;
  if (Array.isArray(value)) return entries.map(([, item]) => item);
  return Object.setPrototypeOf(Object.fromEntries(entries), Object.getPrototypeOf(value) as object | null);
}

function shapedLike(value: unknown, page: string): unknown {
  return Array.isArray(value) ? [shapedLike(value[0], page)] : isFields(value) ? { page } : page;
}

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const isText = (value: unknown): boolean =>
  isFields(value) && value["type"] === "text" && typeof value["text"] === "string";
const isBlocks = (value: unknown): value is Fields[] =>
  Array.isArray(value) &&
  value.every((v) => isText(v) || (isFields(v) && (isMedia(v) || v["type"] === "resource_link")));
const isId = (key: string, value: unknown): boolean =>
  !isFields(value) && (/(^|_)(id|uuid|url|uri)$|[a-z](Id|ID|Url|URL)$/.test(key) || isUrl(value));
const isUrl = (value: unknown): boolean => typeof value === "string" && /^https?:\/\/\S{1,2000}$/.test(value);

/** Errors, media and pages are never cut. */
function isWhole(value: unknown): boolean {
  if (!isFields(value)) return isMedia(value) || served.has(value);
  return (
    value instanceof Error || isMedia(value) || ["isError", "is_error", "error"].some((key) => value[key])
  );
}

function isMedia(value: unknown): boolean {
  if (!isFields(value)) return typeof value === "string" && /^data:[\w/+.-]+;base64,/.test(value);
  const kinds = ["type", "mimeType", "mediaType", "mime_type", "media_type"].map((key) => value[key]);
  const isKind = /^(input_)?(image|audio|video|media|document|file|resource|base64|application\/pdf)/;
  const payloads = ["data", "base64", "blob", "image", "image_url", "file", "file_data", "resource"];
  const hasPayload = isFields(value["source"]) || payloads.some((key) => value[key]);
  const isBytes = ArrayBuffer.isView(value) || value["type"] === "Buffer";
  return isBytes || (hasPayload && kinds.some((kind) => typeof kind === "string" && isKind.test(kind)));
}

// Cutting pages

/** The pages given out last, so that they are not paged again under a smaller budget. */
const served = new Set<unknown>();

function serve(id: string, { tool, pages }: Stored, number: number): string {
  const page = header(id, tool, number, pages.length) + (pages[number - 1] ?? "");
  served.delete(page);
  if (served.add(page).size > 64) served.delete(served.values().next().value);
  return page;
}

function header(id: string, tool: string, number: number, count: number): string {
  const call = tool === "read_page" ? "read_page with" : `${tool} with the same arguments plus`;
  const next = number < count ? `Next: call ${call} {"page_ref":"${id}:${number + 1}"}` : "End";
  return `[Page ${number} of ${count}. ${next}]\n`;
}

/** The first page gets `room`. Later ones come alone, so they get the whole budget. */
function firstPage(text: string, room: number, job: Job): string {
  const bytes = host.crypto.getRandomValues(new Uint8Array(16));
  const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const longest = header(id, job.tool, text.length, text.length + 1);
  const roomOf = (index: number): number => (index === 0 ? room : job.tokens - FRAMING - WRAPPING);
  const head = size(longest, Infinity);
  const list = job.asList ? listPages(text, id, (index) => roomOf(index) - head) : undefined;
  const stored: Stored = { version: 1, tool: job.tool, tokens: job.tokens, pages: [], items: [], ...list };
  for (let start = 0, reach = job.tokens * 4; !list && start < text.length;) {
    const page = prefix(
      text.slice(start, start + reach),
      longest,
      roomOf(stored.pages.length),
      text.length - start,
    );
    stored.pages.push(page);
    start += page.length;
    reach = Math.max(job.tokens, Math.ceil(page.length * 1.5));
  }
  if (stored.pages.length === 0) stored.pages.push("");
  if (stored.pages.length > 1 || list) job.made.set(id, stored);
  return serve(id, stored, 1);
}

/** A start of `text` that fits after `head`, raw or inside JSON. It ends with a line if one ends late enough. */
function prefix(text: string, head: string, room: number, remaining = text.length): string {
  let end = Math.min(text.length, Math.max(Math.floor(room * 8), 2));
  for (;;) {
    const line = text.lastIndexOf("\n", end - 1) + 1;
    if (end < remaining && line > end * 0.75) end = line;
    else if (end < remaining && end > 1 && /[\ud800-\udbff]/.test(text.charAt(end - 1))) end--;
    const page = head + text.slice(0, end);
    const cost = Math.max(estimate(page), estimate(JSON.stringify(page)));
    if (cost <= room || end <= 2) return text.slice(0, end);
    end = Math.max(2, Math.floor((end * room * 0.97) / cost));
  }
}

function listPages(text: string, id: string, roomOf: (index: number) => number): Partial<Stored> | undefined {
  const whole = parse(text);
  const fields = isFields(whole) && !Array.isArray(whole) ? Object.entries(whole) : [["", whole] as const];
  const large = fields.filter(([, field]) => size(field, roomOf(0)) > roomOf(0) / 4);
  const [name, list] = large[0] ?? [];
  const others = fields.filter(([key]) => key !== name);
  const besides = others.length > 0 ? { besides: Object.fromEntries(others) } : {};
  const cost = (value: unknown): number => size(JSON.stringify(value), roomOf(1));
  if (!Array.isArray(list) || cost(besides) > roomOf(0) / 3) return undefined;

  const frame = cost({ total: list.length, items: [] });
  const groups: unknown[][] = [[]];
  let left = roomOf(0) - frame - cost(besides);
  for (const [index, item] of list.entries()) {
    let needed = 0;
    const forms = shortForms(item, `${id}:item${index + 1}`);
    const short = forms.find((form) => (needed = cost(form)) <= roomOf(1) - frame);
    if (short === undefined) return undefined;
    if (needed > left || groups[groups.length - 1]?.length === LIST_ITEMS) {
      groups.push([]);
      left = roomOf(1) - frame;
    }
    left -= needed;
    groups[groups.length - 1]?.push(short);
  }
  return {
    pages: groups.map((items, index) =>
      JSON.stringify({ total: list.length, ...(index ? {} : besides), items }),
    ),
    items: list.map((item) => (typeof item === "string" ? item : JSON.stringify(item))),
  };
}

/** Ways to show an item, the fullest first. */
function shortForms(item: unknown, ref: string): unknown[] {
  const snip = (text: string): string => `${text.slice(0, SNIPPET - 1).replace(/[\ud800-\udbff]$/, "")}…`;
  const json = JSON.stringify(item);
  const short: unknown = JSON.parse(json, (key, v: unknown) =>
    typeof v === "string" && v.length > SNIPPET && !isId(key, v) ? snip(v) : v,
  );
  const fields = isFields(short) && !Array.isArray(short) ? short : { snippet: short };
  const ids = Object.fromEntries(Object.entries(fields).filter(([key, field]) => isId(key, field)));
  const fullest = JSON.stringify(short) === json ? item : { ...fields, page_ref: ref };
  return [fullest, { ...ids, snippet: snip(json), page_ref: ref }];
}

/** Undefined if it is not JSON, or if parsing would round a long id. */
function parse(text: unknown): unknown {
  try {
    return JSON.parse(text as string, (_, value: unknown) => {
      if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
      return value;
    });
  } catch {
    return undefined;
  }
}

// Estimating tokens

/** Tokens for each match in Claude, Claude from 4.7 on, and OpenAI's o200k. The last column is a floor. */
const WEIGHTS: Array<[RegExp, number[]]> = [
  [/[A-Za-z]+/g, [0.86, 0.32, 1.06, 0]],
  [/[a-z]/g, [0.04, 0.26, 0.02, 0]],
  [/[A-Z]/g, [0.22, 0.73, 0.23, 0]],
  [/[a-z][A-Z]/g, [1.16, 1.13, 0.62, 0]],
  [/\d+/g, [1.27, 1.53, 1.38, 0]],
  [/\d/g, [0.28, 0.2, 0.16, 0]],
  [/[^A-Za-z\d \t\r\n\x80-\uffff]+/g, [1.1, 1.26, 0.61, 0]],
  [/([^A-Za-z\d \t\r\n\x80-\uffff])(?!\1)(?=[^A-Za-z\d \t\r\n\x80-\uffff])/g, [0.11, 0.14, 0, 0]],
  [/[\r\n]+/g, [1.77, 0.77, 0.59, 0]],
  [/ {2,}/g, [0.35, 2.69, 0.94, 0]],
  [/\t+/g, [0.33, 0.23, 0.45, 0]],
  [/([\x80-\uffff])(?!\1)/g, [0.6, 0.59, 1.83, 0]],
  [/[\x80-\uffff]/g, [0, 0, 0, 1]],
];

/** The largest of the estimates. Past `limit` it only says "more", which keeps huge texts cheap. */
function estimate(text: string, limit = Infinity): number {
  let sums = [0, 0, 0, text.length / 8];
  for (const [pattern, weights] of text.length / 8 > limit ? [] : WEIGHTS) {
    const count = text.match(pattern)?.length ?? 0;
    sums = sums.map((sum, column) => sum + count * (weights[column] ?? 0));
  }
  return Math.max(...sums);
}

function size(value: unknown, limit: number): number {
  if (isBlocks(value))
    return estimate(value.map((block) => (isText(block) ? block["text"] : "")).join("\n"), limit);
  return Math.max(
    estimate(textOf(value), limit),
    typeof value === "string" && !isMedia(value) ? estimate(value, limit) : 0,
  );
}

/** The JSON of a value. Media is left out. It is added to `uncut`, and so is any page. */
function textOf(value: unknown, uncut: unknown[] = []): string {
  return JSON.stringify([value], (_, part: unknown) => {
    if (isMedia(part) || served.has(part)) uncut.push(part);
    return isMedia(part) ? null : typeof part === "bigint" ? String(part) : part;
  }).slice(1, -1);
}

// The store

/** Node's modules are asked for at run time, so that bundlers and edge runtimes need none. */
const host = globalThis as unknown as {
  crypto: { getRandomValues(bytes: Uint8Array): Uint8Array };
  process: { env: Record<string, string | undefined>; getBuiltinModule(name: string): Node };
};
interface Node {
  mkdirSync(path: string, options: object): void;
  writeFileSync(path: string, text: string, options: object): void;
  readFileSync(path: string, encoding: string): string;
  readdirSync(path: string): string[];
  statSync(path: string): { size: number; mtimeMs: number };
  utimesSync(path: string, accessed: Date, modified: Date): void;
  unlinkSync(path: string): void;
  homedir(): string;
}
const memory = new Map<string, { stored: Stored; length: number }>();

function evict(newestFirst: Array<[string, number]>, keep: string[], remove: (id: string) => unknown): void {
  let total = 0;
  for (const [index, [id, length]] of newestFirst.entries()) {
    total += length;
    if ((total > MAX_SIZE || index >= MAX_RESULTS) && !keep.includes(id)) remove(id);
  }
}

function remember(id: string, stored: Stored, keep: string[]): void {
  const known = memory.get(id);
  memory.delete(id);
  memory.set(
    id,
    known ?? { stored, length: [...stored.pages, ...stored.items].reduce((n, s) => n + s.length, 0) },
  );
  if (known) return;
  const lengths = Array.from(memory, ([key, entry]): [string, number] => [key, entry.length]);
  evict(lengths.reverse(), keep, (key) => memory.delete(key));
}

function save({ tool, made }: Job, inUse = ""): void {
  if (made.size === 0) return;
  const keep = [inUse, ...made.keys()];
  for (const [id, stored] of made) remember(id, stored, keep);
  onDisk(tool === "read_page", (fs, folder) => {
    const pathOf = (id: string): string => `${folder}/${id}.page.json`;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [id, stored] of made) {
      fs.writeFileSync(pathOf(id), JSON.stringify(stored), { mode: 0o600, flag: "wx" });
      fs.utimesSync(pathOf(id), new Date(), new Date());
    }
    const ids = fs.readdirSync(folder).flatMap((name) => /^[0-9a-f]{32}(?=\.page\.json$)/.exec(name) ?? []);
    const files = ids.map((id) => ({ id, ...fs.statSync(pathOf(id)) })).sort((a, b) => b.mtimeMs - a.mtimeMs);
    evict(
      files.map((file) => [file.id, file.size]),
      keep,
      (id) => fs.unlinkSync(pathOf(id)),
    );
  });
}

function load(id: string): Stored | undefined {
  let stored = memory.get(id)?.stored;
  onDisk(true, (fs, folder) => {
    const path = `${folder}/${id}.page.json`;
    const read: unknown = stored ?? JSON.parse(fs.readFileSync(path, "utf8"));
    if (isStored(read)) stored = read;
    fs.utimesSync(path, new Date(), new Date());
  });
  if (stored) remember(id, stored, [id]);
  return stored;
}

const isStored = (value: unknown): value is Stored =>
  isFields(value) &&
  value["version"] === 1 &&
  typeof value["tool"] === "string" &&
  typeof value["tokens"] === "number" &&
  [value["pages"], value["items"]].every(
    (list) => Array.isArray(list) && list.every((s) => typeof s === "string"),
  );

function onDisk(byDefault: boolean, use: (fs: Node, folder: string) => void): void {
  try {
    const { env } = host.process;
    const setting = env["CONTEXT_BUDGET_STORE"] || (byDefault ? "on" : "off");
    if (setting === "off") return;
    const cache = env["XDG_CACHE_HOME"] || `${host.process.getBuiltinModule("os").homedir()}/.cache`;
    use(host.process.getBuiltinModule("fs"), setting === "on" ? `${cache}/context-budget/results` : setting);
  } catch {
    // With no disk, or a full or read-only one, memory still serves.
  }
}
