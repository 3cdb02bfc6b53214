import { EVENT_NAMES } from "../../src/analysis/wording";
import { severity } from "../common/figures";
import { barOfTurn, stackHeight } from "./bars";
import { drawCurves } from "./curves";
import { drawGhosts } from "./ghosts";
import { placeLabel, type Box } from "./label-place";
import { limitLabel, stretchesOf } from "./limits";
import { MARK_RADIUS } from "./marks";
import type { Overlay } from "./plot";
import { centre, type Picture } from "./scene";

type Context = CanvasRenderingContext2D;

const CROSS_RADIUS = 3.5;
const THINNEST_BAND = 3;
const LEAST_EVENT_DISTANCE = 8;
const NARROWEST_OUTLINED_BAR = 12;

/** Everything on the canvas that is not a bar or an axis. */
export function overlayOf(picture: Picture): Overlay {
  const paint = (context: Context, ...layers: ((context: Context, picture: Picture) => void)[]): void => {
    for (const layer of layers) {
      context.save();
      context.font = `11px ${picture.palette.fontFamily}`;
      context.textAlign = "left";
      context.textBaseline = "alphabetic";
      layer(context, picture);
      context.restore();
    }
  };
  return {
    under: (context) => paint(context, shadeSelectedTurn, drawGhosts),
    over: (context) =>
      paint(
        context,
        fadeEstimates,
        markUnknowns,
        lightBand,
        drawCurves,
        drawEvents,
        drawLimits,
        outlineSelectedTurn,
        drawMarks,
        drawBreaks,
      ),
  };
}

function line(context: Context, x1: number, y1: number, x2: number, y2: number): void {
  context.beginPath();
  context.moveTo(x1, y1);
  context.lineTo(x2, y2);
  context.stroke();
}

function shadeSelectedTurn(context: Context, { bars, geometry, highlight, palette }: Picture): void {
  const bar = barOfTurn(bars, highlight.turn ?? 0);
  if (!bar) return;
  const { left, width } = geometry.span(bar);
  context.globalAlpha = 0.09;
  context.fillStyle = palette.foreground;
  context.fillRect(left - 2, geometry.area.top, width + 4, geometry.area.bottom - geometry.area.top);
}

function outlineSelectedTurn(context: Context, { bars, geometry, highlight, palette }: Picture): void {
  const bar = barOfTurn(bars, highlight.turn ?? 0);
  if (!bar) return;
  const { left, width } = geometry.span(bar);
  const top = geometry.y(bar.height);
  context.strokeStyle = palette.foreground;
  context.lineWidth = palette.highContrast ? 2 : 1;
  context.strokeRect(left - 0.5, top - 0.5, width + 1, geometry.y(0) - top + 1);
}

function fadeEstimates(context: Context, { mode, bars, geometry, palette }: Picture): void {
  context.fillStyle = palette.background;
  context.strokeStyle = palette.muted;
  context.setLineDash([3, 2]);
  for (const bar of bars.filter(({ turn }) => mode.total(turn) !== null && mode.isEstimate(turn))) {
    const { left, width } = geometry.span(bar);
    const top = geometry.y(bar.height);
    context.globalAlpha = 0.3;
    context.fillRect(left, top, width, geometry.y(0) - top);
    context.globalAlpha = 1;
    if (width < NARROWEST_OUTLINED_BAR) line(context, left, top - 0.5, left + width, top - 0.5);
    else context.strokeRect(left + 0.5, top + 0.5, width - 1, geometry.y(0) - top - 1);
  }
}

/** A turn with no figure must not look like one with a figure of zero. */
function markUnknowns(context: Context, { mode, bars, geometry, palette }: Picture): void {
  context.fillStyle = palette.muted;
  context.textAlign = "center";
  let lastX = -Infinity;
  for (const bar of bars.filter(({ turn }) => mode.total(turn) === null)) {
    const x = centre(geometry.span(bar));
    if (x - lastX < LEAST_EVENT_DISTANCE) continue;
    context.fillText("?", x, geometry.area.bottom - 5);
    lastX = x;
  }
}

function lightBand(context: Context, { bars, parts, geometry, highlight: { band }, palette }: Picture): void {
  if (!band || !parts.includes(band.part)) return;
  const partsBelow = parts.slice(0, parts.indexOf(band.part));
  for (const bar of bars) {
    const { left, width } = geometry.span(bar);
    context.globalAlpha = 0.6;
    context.fillStyle = palette.background;
    context.fillRect(left, geometry.y(bar.height), width, geometry.y(0) - geometry.y(bar.height));

    // A block may live and die between two of the turns that the bars show.
    let turn = bar.turn.index;
    for (let other = bar.first; other <= bar.last && !band.tokens[turn]; other++) turn = other;
    const tokens = band.tokens[turn];
    if (!tokens) continue;
    const base = stackHeight(bar.split, partsBelow) + (band.below[turn] ?? 0);
    const height = Math.max(THINNEST_BAND, geometry.y(base) - geometry.y(base + tokens));
    context.globalAlpha = 1;
    const lit = band.part === "toolResults" ? palette.lit : palette.foreground;
    context.fillStyle = bar.first >= (band.idleFrom ?? Infinity) ? palette.muted : lit;
    context.fillRect(left, geometry.y(base) - height, width, height);
  }
}

function drawEvents(context: Context, { turns, range, geometry, palette }: Picture): void {
  const { area } = geometry;
  let lastLine = -Infinity;
  let lastLabelEnd = -Infinity;
  context.strokeStyle = context.fillStyle = palette.muted;
  context.setLineDash([2, 3]);
  for (const { index, events } of turns.slice(range.first - 1, range.last)) {
    if (events.length === 0) continue;
    const x = Math.round(geometry.slot({ first: index, last: index }).left) - 0.5;
    if (x - lastLine < LEAST_EVENT_DISTANCE) continue;
    lastLine = x;
    line(context, x, area.top, x, area.bottom);
    context.fill(new Path2D(`M${x} ${area.top - 4} l3.5 3.5 l-3.5 3.5 l-3.5 -3.5 z`));

    const label = events.map((event) => EVENT_NAMES[event]).join(", ");
    const { width } = context.measureText(label);
    const left = Math.max(area.left, Math.min(x - width / 2, area.right - width));
    if (left < lastLabelEnd + LEAST_EVENT_DISTANCE) continue;
    context.fillText(label, left, area.top - 8);
    lastLabelEnd = left + width;
  }
}

function drawLimits(context: Context, picture: Picture): void {
  const { geometry, palette } = picture;
  const labels: Box[] = [];
  for (const limit of picture.scale.limits) {
    const color = limit.kind === "budget" ? palette.warning : palette.error;
    const labelled = new Set<number>();
    for (const { tokens, ...turns } of stretchesOf(limit, picture.bars)) {
      const span = geometry.slot(turns);
      const y = Math.round(geometry.y(tokens)) - 0.5;
      context.strokeStyle = color;
      context.setLineDash(limit.kind === "budget" ? [5, 4] : []);
      line(context, span.left, y, span.left + span.width, y);
      if (labelled.has(tokens)) continue;
      labelled.add(tokens);

      const label = limitLabel(limit.kind, tokens);
      const box = placeLabel(picture, labels, span, y, context.measureText(label).width + 8);
      labels.push(box);
      context.fillStyle = palette.background;
      context.globalAlpha = 0.8;
      context.fillRect(box.left, box.top, box.width, box.height);
      context.globalAlpha = 1;
      context.fillStyle = color;
      context.fillText(label, box.left + 4, box.top + 11);
    }
  }
}

function drawMarks(context: Context, { marks, highlight, palette }: Picture): void {
  context.font = `10px ${palette.fontFamily}`;
  context.textAlign = "center";
  context.lineJoin = "round";
  for (const { x, y, results } of marks) {
    const selected = results.some(({ block }) => block.id === highlight.blockId);
    const radius = selected ? MARK_RADIUS + 1 : MARK_RADIUS;
    const triangle = new Path2D(`M${x - radius} ${y + 1 - radius} h${2 * radius} L${x} ${y + radius - 1} z`);
    context.strokeStyle = selected ? palette.foreground : palette.background;
    context.lineWidth = 3;
    context.fillStyle = palette[severity(results[0])];
    context.stroke(triangle);
    context.fill(triangle);
    if (results.length > 1 && results.length < 100)
      context.fillText(String(results.length), x, y - radius - 2);
  }
}

function drawBreaks(context: Context, { breakMarks, palette }: Picture): void {
  const [radius, side] = [CROSS_RADIUS, 2 * CROSS_RADIUS];
  context.lineCap = "round";
  for (const { x, y } of breakMarks) {
    const cross = new Path2D(`M${x - radius} ${y - radius} l${side} ${side} m0 ${-side} l${-side} ${side}`);
    context.strokeStyle = palette.background;
    context.lineWidth = 5;
    context.stroke(cross);
    context.strokeStyle = palette.cacheBreak;
    context.lineWidth = 2;
    context.stroke(cross);
  }
}
