import type { Block } from "../model/transcript";
import { validToolName } from "../requests/outline";
import { pageValue } from "../runtime/pager";
import { memoryStore } from "../runtime/stores";

/** What a fixed tool would return for this result. Its reference leads nowhere, since the store is thrown away. */
export function firstPage(text: string, { label, facts }: Block, tokens: number): string {
  const options = { tokens, guide: true, store: memoryStore() };
  return pageValue(text, validToolName(label), facts?.listItems !== undefined, options) as string;
}
