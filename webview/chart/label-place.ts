import type { Picture, Span } from "./scene";

export interface Box extends Span {
  top: number;
  height: number;
}

const HEIGHT = 14;
const STEP = 12;
/** A mark with its count. */
const MARK_BOX = { width: 14, height: 24, above: 18 };

function overlap(a: Box, b: Box): number {
  const across = Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left);
  const down = Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top);
  return Math.max(0, across) * Math.max(0, down);
}

/** The place along a line, above or below it, where its label hides the least. */
export function placeLabel(
  { bars, marks, geometry }: Picture,
  taken: Box[],
  line: Span,
  y: number,
  width: number,
): Box {
  const { area } = geometry;
  const obstacles = [
    ...taken,
    ...marks.map((mark) => ({
      ...MARK_BOX,
      left: mark.x - MARK_BOX.width / 2,
      top: mark.y - MARK_BOX.above,
    })),
    ...bars.map((bar) => ({ ...geometry.slot(bar), top: geometry.y(bar.height), height: area.bottom })),
  ].filter(({ top }) => top < y + HEIGHT);

  const start = Math.min(line.left, area.right - width);
  let best = { box: { left: start, top: y - HEIGHT - 0.5, width, height: HEIGHT }, hidden: Infinity };
  for (const top of [best.box.top, y + 0.5].filter((edge) => edge + HEIGHT <= area.bottom)) {
    for (
      let left = start;
      best.hidden > 0 && left <= Math.max(start, line.left + line.width - width);
      left += STEP
    ) {
      const box = { left, top, width, height: HEIGHT };
      const hidden = obstacles.reduce((sum, obstacle) => sum + overlap(box, obstacle), 0);
      if (hidden < best.hidden) best = { box, hidden };
    }
  }
  return best.box;
}
