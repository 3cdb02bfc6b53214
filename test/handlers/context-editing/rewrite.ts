import { editingOffers } from "../../../src/handlers/context-editing/offers";
import { applyEdits } from "../../../src/handlers/syntax/edits";
import { parse, parserFor } from "../parse";

export async function offersFor(path, text, { strategy = undefined, others = {} } = {}) {
  const project = others && Object.entries(others).map(([path, text]) => ({ path, text }));
  return editingOffers(text, await parserFor(path), { strategy }, async () => project);
}

/** The text after the rewrite of its first call. */
export async function rewritten(path, text, options = {}) {
  const [offer] = await offersFor(path, text, options);
  if (!offer?.rewrite) throw new Error(`${path}: ${offer?.reason ?? "no offer"}`);
  return applyEdits(await parse(path, text), offer.rewrite.edits);
}
