let context: CanvasRenderingContext2D | null | undefined;

/** In pixels, in the page's font. A count of letters misjudges a name full of m's. */
export function widestOf(texts: Iterable<string>): number {
  context ??= document.createElement("canvas").getContext("2d");
  if (!context) return Infinity;
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  context.font = `${fontSize} ${fontFamily}`;
  let widest = 0;
  for (const text of new Set(texts)) widest = Math.max(widest, context.measureText(text).width);
  return Math.ceil(widest);
}
