// The steps of a trace that may keep a read from reaching the result whole.
import type { Node } from "../syntax/tree";
import { ingredientsOf, loopAround } from "./frames";
import { capAround } from "./guards";
import { isLeftOpen, rangeInput } from "./inputs";
import { staysBulky } from "./parts";
import { effectOf, loopLimit, replacesItsBase, type Slice } from "./slices";
import { inLoop, runsForEachItem, type Walker, type Want } from "./walk";

const END_OF_RANGE =
  /^(?!.*(start|offset|from|skip)).*(lim|max|end|stop|tail|head|count|lines|size|length|num)|^n$/i;

export function visitSlice(
  walker: Walker,
  slice: Slice,
  want: Want,
  effect = effectOf(slice, want.frame),
): void {
  const { node, base: value } = slice;
  const isChosen = effect === "pages" || effect === "bounds";
  if (effect === "trims" || (isChosen && isOptional(walker, slice.to ?? slice.from, want)))
    return walker.visit(value, want);
  const base = walker.behind(node, (inner) => inner.visit(value, want));
  const holdsData = base.hasData || base.ends.length > 0;
  const isCut =
    staysBulky(want.fields) &&
    (effect === "cuts" ? holdsData : effect === "shortens" && base.readCount > 0 && !want.repeated);
  const range = effect === "pages" ? node : isCut && rangeInput(value, want.frame);
  walker.found.addLimited(base, effect !== "bounds" || replacesItsBase(slice));
  if (!holdsData) return;

  if (runsForEachItem(node, want)) {
    if (isCut) walker.found.snippets.add(slice);
    if (base.readCount + base.ends.length > 0)
      walker.found.addEnd(node, "a cap on each item, with none on their number");
    else walker.found.addBound(node, "a few items, each with a cap");
  } else if (range) walker.found.addLimit(node, "a part that the model chooses, so it can ask for the rest");
  else if (isCut) walker.found.cuts.set(node, { slice, frame: want.frame });
  else walker.found[base.readCount > 0 ? "addLimit" : "addBound"](node, "a slice of limited length");
}

export function visitGathered(walker: Walker, use: Node, values: Node[], want: Want): void {
  const loop = loopAround(use);
  const limit = loop && (loopLimit(loop) ?? capAround(use, want.frame));
  if (!limit || isOptional(walker, limit, want)) return walker.visitAll(values, inLoop(want, loop));
  walker.found.addLimited(
    walker.behind(use, (inner) => inner.visitAll(values, inLoop(want, loop))),
    false,
  );
  walker.found.addLimit(limit, "gathered by a loop that stops at a limit");
}

/** Outside an image's block it may reach the model as text, or be made an image further on. */
export function visitBase64(walker: Walker, node: Node, encoded: Node, want: Want): void {
  const { readCount } = walker.behind(node, (inner) => inner.visit(encoded, { ...want, fields: [] }));
  if (readCount > 0) walker.found.addEnd(node, "a binary file in base64");
  else walker.found.addBound(node, "an image or another binary file");
}

function isOptional(walker: Walker, limit: Node | undefined, { frame }: Want): boolean {
  const parts = limit ? ingredientsOf(limit, frame).map(({ node }) => node) : [];
  return isLeftOpen(parts, walker.tool, (name) => END_OF_RANGE.test(name));
}
