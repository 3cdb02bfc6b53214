// What every framework's one line shares: budgets by tool, the caller's scope, and the reader tool.
import { DEFAULT_TOKENS, FRAMING, READ_PAGE, READER, SPARE_READER, UNKNOWN_REF } from "../constants";
import { isFields, textKeysOf, type Fields } from "../kinds";
import { createPager, type PagerOptions } from "../pager";
import { hexOf } from "../pages";
import { isWhole, jsonOf, sizeOf } from "../sizes";
import { defaultStore, host, type Store } from "../stores";

export interface BoundOptions<Context> extends Omit<PagerOptions, "scope" | "newId"> {
  /** The names of tools whose results always pass whole. */
  exempt?: readonly string[] | undefined;
  /** Tokens by tool name, in place of `tokens`. */
  budgets?: Readonly<Record<string, number>> | undefined;
  /** Who a result is for. It can be read only with the same scope. */
  scope?: string | ((context: Context) => string | undefined | Promise<string | undefined>) | undefined;
}

export interface BoundCall<Context> {
  tool: string;
  context: Context;
  /** The reader's name, or undefined if the result must stay whole. It is asked only about large results. */
  reader: () => string | undefined | Promise<string | undefined>;
  /** For a result that is bounded again with each prompt. The same key gives the same page, so caches hold. */
  replayKey?: (scope: string | undefined) => unknown;
  /** Laid over the user's options. */
  settings?: PagerOptions | undefined;
}

export const isExemptTool = (tool: unknown, { exempt = [] }: BoundOptions<never>): boolean =>
  exempt.some((name) => name === tool);

const scopeFor = async <Context>(
  { scope }: BoundOptions<Context>,
  context: Context,
): Promise<string | undefined> => (typeof scope === "function" ? scope(context) : scope);

export async function digestOf(value: unknown): Promise<string> {
  const bytes = new host.TextEncoder().encode(jsonOf(value));
  return hexOf(new Uint8Array(await host.crypto.subtle.digest("SHA-256", bytes)));
}

/** Never throws: the tool has run, so a result that cannot be paged passes whole. */
export async function boundValue<Value, Context>(
  value: Value,
  call: BoundCall<Context>,
  options: BoundOptions<Context>,
): Promise<Value> {
  const { tool, replayKey } = call;
  const tokens = new Map(Object.entries(options.budgets ?? {})).get(tool) ?? options.tokens ?? DEFAULT_TOKENS;
  const { family, count, guide, tail, untrusted, store = defaultStore } = options;
  try {
    const room = tokens - FRAMING;
    if (isExemptTool(tool, options) || sizeOf(value, room, { family, count }, isWhole) <= room) return value;
    const reader = await call.reader();
    if (reader === undefined) return value;
    const settings: PagerOptions = { ...options, tokens, scope: await scopeFor(options, call.context) };
    if (replayKey) {
      const layout = [reader, tokens, family, guide, tail, untrusted];
      settings.newId = idsFrom(await digestOf([replayKey(settings.scope), value, layout]));
      settings.store = writingOnce(store);
    }
    return await createPager({ ...settings, ...call.settings }).paginateList(value, reader);
  } catch (error) {
    options.onError?.(error);
    return value;
  }
}

function idsFrom(digest: string): () => string {
  let made = 0;
  return () => digest.slice(0, 28) + (made++).toString(16).padStart(4, "0");
}

const writingOnce = (store: Store): Store => ({
  get: (id) => store.get(id),
  async set(id, result, keep) {
    const held = await store.get(id);
    if (!isFields(held) || held["scope"] !== result.scope) await store.set(id, result, keep);
  },
});

/** Only text is given to `bound`. Media, and blocks that we do not know, keep their places. */
export async function boundTextBlocks(
  blocks: unknown[],
  bound: (texts: unknown[]) => Promise<unknown[]>,
): Promise<unknown[]> {
  const texts = blocks.filter(textKeysOf);
  const bounded = await bound(texts);
  if (bounded === texts) return blocks;
  const waiting = [...bounded];
  return [...blocks.flatMap((block) => (textKeysOf(block) ? waiting.splice(0, 1) : [block])), ...waiting];
}

/** Undefined if the result is not ours, which leaves it to any reader that was there before. */
export async function readOwnPage<Context>(
  args: unknown,
  context: Context,
  options: BoundOptions<Context>,
): Promise<string | undefined> {
  const pager = createPager({ ...options, scope: await scopeFor(options, context) });
  const page = await pager.readPage(isFields(args) ? args["page_ref"] : undefined);
  return page === UNKNOWN_REF ? undefined : page;
}

/** A reader that a fix to one tool has registered. Every release's description starts with this sentence. */
export const isOurReader = (tool: unknown): boolean =>
  isFields(tool) && String(tool["description"]).startsWith(READ_PAGE.slice(0, READ_PAGE.indexOf(".")));

export const toolNamed = (tools: readonly unknown[], name: unknown): Fields | undefined =>
  tools.filter(isFields).find((tool) => tool["name"] === name);

export const readerNameBeside = (namesake: unknown): string =>
  namesake === undefined || isOurReader(namesake) ? READER : SPARE_READER;

export const readerParameters = (): Fields => ({
  type: "object",
  properties: { page_ref: { type: "string" } },
  required: ["page_ref"],
  additionalProperties: false,
});

/** A Standard Schema that takes anything, since the reader says itself what is wrong with a request. */
export const readerSchema = (input = readerParameters): Fields => ({
  "~standard": {
    version: 1,
    vendor: "context-budget",
    validate: (value: unknown) => ({ value }),
    jsonSchema: { input, output: input },
  },
});
