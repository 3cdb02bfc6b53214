// Synthetic results that are over budget, each with something to find 80% of the way in.
export const NEEDLE = "FAIL the one failure";
export const LOG = Array.from({ length: 1000 }, (_, line) =>
  line === 800 ? NEEDLE : `PASS case ${line} handles its input`,
).join("\n");
export const ORDERS = Array.from({ length: 1000 }, (_, id) => ({ id, item: `item ${id}` }));
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYAAAAAYAAjCB0C8AAAAA";

/** The reader's arguments for a request about the result whose first page is in `text`. */
export function findRef(text, request = "find=FAIL") {
  const [, id] = /\[Page 1 of \d+\. Next: call [^\]]*?([0-9a-f]{32}):2/.exec(text) ?? [];
  if (!id) throw new Error(`No reference in ${text.slice(0, 300)}`);
  return { page_ref: `${id}:${request}` };
}
