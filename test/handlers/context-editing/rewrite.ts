import { join } from "node:path";
import { editingOffers } from "../../../src/handlers/context-editing/offers";
import { applyEdits } from "../../../src/handlers/syntax/edits";
import { parse, parserFor, writeProject } from "../parse";

export async function offersFor(path, text, { strategy = undefined, others = {} } = {}) {
  // Files that see each other must be on the disk. A lone one stands outside this project, which would be searched.
  const isAlone = Object.keys(others ?? {}).length === 0;
  const place = join(isAlone ? "/nowhere" : writeProject({ ...others, [path]: text }).root, path);
  return editingOffers(text, await parserFor(place), { strategy }, others !== null);
}

/** The text after the rewrite of its first call. */
export async function rewritten(path, text, options = {}) {
  const [offer] = await offersFor(path, text, options);
  if (!offer?.rewrite) throw new Error(`${path}: ${offer?.reason ?? "no offer"}`);
  return applyEdits(await parse(path, text), offer.rewrite.edits);
}
