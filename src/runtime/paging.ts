// A tool result over budget is stored whole, and the model gets a first page and any other part on request.
// CONTEXT_BUDGET_STORE=on, off or a folder says whether results are also kept on disk.
import { UNKNOWN_REF } from "./constants";
import { pageValue, readRef, type PageOptions } from "./pager";

export { PAGE_REF, READ_PAGE } from "./constants";
export { boundTools } from "./frameworks/ai-sdk";
export type { BoundOptions } from "./frameworks/bounds";
export { pagingMiddleware } from "./frameworks/langchain";
export { boundServer } from "./frameworks/mcp-server";
export { boundAgent } from "./frameworks/openai-agents";
export { createPager, type PageOptions, type Pager, type PagerOptions } from "./pager";
export type { StoredResult } from "./stored";
export { diskStore, memoryStore, type Store, type StoreOptions } from "./stores";
export type { Family } from "./weights";

const asOptions = (given: number | PageOptions | undefined): PageOptions =>
  typeof given === "object" ? given : { tokens: given };

/** Returns `value` if it fits, or else the same kind of value holding the first page. A number is `tokens`. */
export function paginate<T>(value: T, tool: string, options?: number | PageOptions): T {
  return pageValue(value, tool, false, asOptions(options)) as T;
}

/** Like `paginate`, but a page of a list holds its items, shortened. */
export function paginateList<T>(value: T, tool: string, options?: number | PageOptions): T {
  return pageValue(value, tool, true, asOptions(options)) as T;
}

/** The part of a result that `ref` names, or a line that tells the model what to do. */
export function readPage(ref: unknown, options?: Pick<PageOptions, "scope">): string {
  try {
    return readRef(ref, { scope: options?.scope }) as string;
  } catch {
    return UNKNOWN_REF; // Its file is damaged.
  }
}
