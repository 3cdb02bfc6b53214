// Joins fitting and reading to a store.
import { BAD_REQUEST, DEFAULT_TOKENS, MIN_TOKENS, READER, STORE_FAILED, UNKNOWN_REF } from "./constants";
import type { Measure } from "./estimate";
import { isFields } from "./kinds";
import type { Job } from "./pages";
import { answer, parseRef, readsOriginal } from "./reader";
import { fitResult } from "./results";
import { loadedResult, type LoadedResult } from "./stored";
import { defaultStore, type Store } from "./stores";
import type { Family } from "./weights";

export interface PageOptions {
  /** The budget for one answer. */
  tokens?: number | undefined;
  /** The model's tokenizer. Pages are fuller when it is known. */
  family?: Family | undefined;
  /** The first page says how to search, and has an outline and a log's end. A list fills its pages. */
  guide?: boolean | undefined;
  /** The end of the text matters most, so the guide quotes as much of it as fits. */
  tail?: boolean | undefined;
  /** Whether every answer says that the text is untrusted. With a guide, a fence in the text is enough. */
  untrusted?: boolean | undefined;
  /** A string field that the tool's output schema allows in `structuredContent`, to hold a page. */
  pageField?: string | undefined;
  /** Who the result is for, such as a user's id. It can be read only with the same scope. */
  scope?: string | undefined;
}

export interface PagerOptions extends PageOptions {
  store?: Store | undefined;
  /** A real tokenizer, in place of the estimate. */
  count?: Measure | undefined;
  /** Gives 32 hex digits that nobody can guess, in place of random ones. */
  newId?: (() => string) | undefined;
  /** Told when the store fails. The result then passes whole, or the model is asked to try again. */
  onError?: ((error: unknown) => void) | undefined;
}

export interface Pager {
  /** Gives `value` if it fits, or else the same kind of value holding the first page. `tool` reads the others. */
  paginate<T>(value: T, tool?: string, options?: PageOptions): Promise<Awaited<T>>;
  /** Like `paginate`, but a page of a list holds its items, shortened. */
  paginateList<T>(value: T, tool?: string, options?: PageOptions): Promise<Awaited<T>>;
  readPage(ref: unknown, options?: Pick<PageOptions, "scope">): Promise<string>;
}

/** Its first pages have a guide, unless the options say otherwise. */
export function createPager(settings: PagerOptions = {}): Pager {
  const merged = (options: PageOptions = {}): PagerOptions => {
    const given = [settings, options].flatMap(Object.entries).filter(([, option]) => option !== undefined);
    return { guide: true, ...(Object.fromEntries(given) as PagerOptions) };
  };
  async function orElse<T>(fallback: T, step: () => unknown): Promise<T> {
    try {
      return (await step()) as T;
    } catch (error) {
      settings.onError?.(error);
      return fallback;
    }
  }
  const pageAs =
    (asList: boolean): Pager["paginate"] =>
    async <T>(value: T, tool = READER, options?: PageOptions): Promise<Awaited<T>> => {
      const result = await value;
      return orElse(result, () => pageValue(result, tool, asList, merged(options)));
    };
  return {
    paginate: pageAs(false),
    paginateList: pageAs(true),
    readPage: (ref, options) => orElse(STORE_FAILED, () => readRef(ref, merged(options))),
  };
}

/** Goes on at once with a value, and later with a promise, so that a synchronous store needs no `await`. */
function andThen(value: unknown, next: (value: unknown) => unknown): unknown {
  return isFields(value) && typeof value["then"] === "function"
    ? Promise.resolve<unknown>(value).then(next)
    : next(value);
}

function saveThen(result: unknown, { made, source }: Job, store: Store): unknown {
  const keep = [...Array.from(made.keys()), source ?? ""];
  const saved = Array.from(made).reduce<unknown>(
    (before, [id, stored]) => andThen(before, () => store.set(id, stored, keep)),
    undefined,
  );
  return andThen(saved, () => result);
}

export function pageValue(value: unknown, tool: string, asList: boolean, options: PagerOptions): unknown {
  return andThen(value, (result) => {
    const { store = defaultStore, tokens = DEFAULT_TOKENS, count, tail, guide = tail } = options;
    const job: Job = {
      ...options,
      tool,
      asList,
      count,
      guide,
      tokens: tokens > MIN_TOKENS ? tokens : MIN_TOKENS,
      made: new Map(),
    };
    let fitted: unknown;
    try {
      fitted = fitResult(result, job);
    } catch (error) {
      options.onError?.(error);
      return result; // It has no JSON, so it is the framework's to deal with.
    }
    return saveThen(fitted, job, store);
  });
}

export function readRef(ref: unknown, { store = defaultStore, scope, count }: PagerOptions): unknown {
  const parsed = parseRef(ref);
  if (!parsed) return typeof ref === "string" && /\b(find|lines|path)=/.test(ref) ? BAD_REQUEST : UNKNOWN_REF;
  const withResult = (id: string, use: (stored: LoadedResult) => unknown): unknown =>
    andThen(store.get(id), (value) => {
      const stored = loadedResult(value);
      return stored && (stored.scope ?? scope) === scope ? use(stored) : UNKNOWN_REF;
    });
  const answerFrom = (id: string, stored: LoadedResult): unknown => {
    const { tool, tokens, family, untrusted, source = id } = stored;
    const job: Job = { tool, tokens, family, untrusted, source, count, scope: stored.scope, made: new Map() };
    return saveThen(answer(id, stored, parsed.request, job), job, store);
  };
  return withResult(parsed.id, (stored) => {
    const { source } = stored;
    if (source && readsOriginal(parsed.request))
      return withResult(source, (original) => answerFrom(source, original));
    return answerFrom(parsed.id, stored);
  });
}
