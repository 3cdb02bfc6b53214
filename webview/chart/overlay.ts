import { EVENT_NAMES } from "../../src/analysis/wording";
import { isUnreported, severity } from "../common/figures";
import { barOfTurn, stackHeight } from "./bars";
import { limitLabel, type Limit } from "./limits";
import { MARK_RADIUS, type Mark } from "./marks";
import type { Overlay } from "./plot";
import { type Geometry, type Highlight, type Scene } from "./scene";

type Context = CanvasRenderingContext2D;

export interface Picture extends Scene {
  geometry: Geometry;
  marks: Mark[];
  highlight: Highlight;
}

const THINNEST_BAND = 3;
const LEAST_EVENT_DISTANCE = 8;
const NARROWEST_OUTLINED_BAR = 6;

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
    under: (context) => paint(context, shadeSelectedTurn),
    over: (context) =>
      paint(context, fadeEstimates, lightBand, drawEvents, drawLimits, outlineSelectedTurn, drawMarks),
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

function fadeEstimates(context: Context, { bars, geometry, palette }: Picture): void {
  context.fillStyle = palette.background;
  context.strokeStyle = palette.muted;
  context.setLineDash([3, 2]);
  for (const bar of bars.filter(({ turn }) => isUnreported(turn))) {
    const { left, width } = geometry.span(bar);
    const top = geometry.y(bar.height);
    context.globalAlpha = 0.3;
    context.fillRect(left, top, width, geometry.y(0) - top);
    context.globalAlpha = 1;
    if (width < NARROWEST_OUTLINED_BAR) line(context, left, top - 0.5, left + width, top - 0.5);
    else context.strokeRect(left + 0.5, top + 0.5, width - 1, geometry.y(0) - top - 1);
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
    const base = stackHeight(bar.turn, partsBelow) + (band.below[turn] ?? 0);
    const height = Math.max(THINNEST_BAND, geometry.y(base) - geometry.y(base + tokens));
    context.globalAlpha = 1;
    context.fillStyle = palette.lit;
    context.fillRect(left, geometry.y(base) - height, width, height);
  }
}

function drawEvents(context: Context, { turns, range, bars, geometry, palette }: Picture): void {
  const { area } = geometry;
  let lastLine = -Infinity;
  let lastLabelEnd = -Infinity;
  context.strokeStyle = context.fillStyle = palette.muted;
  context.setLineDash([2, 3]);
  for (const { index, events } of turns.slice(range.first - 1, range.last)) {
    const bar = events.length > 0 && barOfTurn(bars, index);
    if (!bar) continue;
    const x = Math.round(geometry.slot(bar).left) - 0.5;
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
  for (const limit of picture.scale.limits) drawLimit(context, picture, limit);
}

function drawLimit(context: Context, { bars, geometry, palette }: Picture, { kind, values }: Limit): void {
  const color = kind === "budget" ? palette.warning : palette.error;
  context.strokeStyle = color;
  context.setLineDash(kind === "budget" ? [5, 4] : []);
  const labelled = new Set<number>();
  let first: number | undefined;
  bars.forEach((bar, position) => {
    const tokens = values[position] ?? null;
    if (tokens === null) return;
    first ??= bar.first;
    if (values[position + 1] === tokens) return;
    const { left, width } = geometry.slot({ first, last: bar.last });
    const y = Math.round(geometry.y(tokens)) - 0.5;
    first = undefined;
    line(context, left, y, left + width, y);
    if (labelled.has(tokens)) return;
    labelled.add(tokens);

    // The window's label stands above its line and the budget's below, so the two never collide.
    const label = limitLabel(kind, tokens);
    const labelWidth = context.measureText(label).width + 8;
    const labelLeft = Math.min(left, geometry.area.right - labelWidth);
    const top = kind === "window" || y + 17 > geometry.area.bottom ? y - 16.5 : y + 1.5;
    context.fillStyle = palette.background;
    context.fillRect(labelLeft, top, labelWidth, 15);
    context.fillStyle = color;
    context.fillText(label, labelLeft + 4, top + 11.5);
  });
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
