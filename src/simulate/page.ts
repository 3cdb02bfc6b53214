import { namesTool } from "../analysis/tool-names";
import { copyBlock } from "../model/copies";
import type { Block, Thread } from "../model/transcript";
import { FRAMING, WRAPPING } from "../runtime/constants";
import { MIN_PAGE_TOKENS, type Paging } from "./strategy";

/** How full the pager gets a page, which ends with a line. */
const FILL = 0.95;
export const RESULT_FRAMING = 12;
/** A list's first page: its header with the guide, and each item with its texts cut and its reference. */
const [LIST_HEADER_TOKENS, SHORT_ITEM_TOKENS] = [170, 110];

/** Each result over the limit is its first page. Errors and media stay whole. */
export function page(thread: Thread, { tokens: limit, tools }: Paging): Thread {
  return pageWhere(thread, limit, ({ label }) => tools?.some((name) => namesTool(label, name)) ?? true);
}

export function pageWhere(thread: Thread, limit: number, isChosen: (result: Block) => boolean): Thread {
  const pageLimit = Math.max(limit, MIN_PAGE_TOKENS);
  const blocks = thread.blocks.map((block): Block => {
    if (block.tokens <= pageLimit) return block;
    const origin = thread.blocks[block.originId ?? block.id] ?? block;
    const { result, cautiousTokens, facts } = origin;
    if (!result || result.isError || !cautiousTokens || !isChosen(origin)) return block;
    // The helper does not know the model, so it cuts for the costliest tokenizer. On any other a page is smaller.
    const share = Math.min(1, block.tokens / cautiousTokens);
    const fullPage = Math.round((pageLimit - FRAMING - WRAPPING) * FILL * share) + RESULT_FRAMING;
    const tokens = Math.min(
      fullPage,
      LIST_HEADER_TOKENS + (facts?.listItems ?? Infinity) * SHORT_ITEM_TOKENS,
    );
    const paged = copyBlock(block);
    paged.tokens = tokens;
    paged.basis = "estimated";
    paged.edit = { type: "paged", wholeTokens: block.tokens };
    return paged;
  });
  return blocks.some(({ edit }) => edit) ? { ...thread, blocks } : thread;
}
