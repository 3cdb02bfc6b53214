// A replay's lines over the bars.
import type { ComposedTurn } from "../../src/analysis/composition";
import type { Series } from "../common/series";
import { figureOf, type End } from "./ends";
import { stackHeight, type Bar } from "./bars";
import type { Mode } from "./modes";
import type { Picture } from "./scene";

export interface Curve {
  end: End;
  /** One for each bar; null where it is unknown. */
  values: (number | null)[];
}

/** Like the bars, a curve leaves out the parts that are hidden. */
export function curveOf(end: End, bars: Bar[], mode: Mode, hiddenParts: Series[]): Curve {
  const shown = mode.stack.filter((part) => !hiddenParts.includes(part));
  const measure = (turn: ComposedTurn): number | null =>
    shown.length === mode.stack.length || mode.total(turn) === null
      ? mode.total(turn)
      : stackHeight(mode.split(turn), shown);
  return { end, values: bars.map((bar) => figureOf(end, bar, mode, measure)) };
}

export const highestOf = (curve: Curve | undefined): number =>
  Math.max(0, ...(curve?.values ?? []).map((value) => value ?? 0));

export function drawCurves(context: CanvasRenderingContext2D, picture: Picture): void {
  const { curves, bars, geometry, palette } = picture;
  const [replay, firstPages, allPages] = curves;
  if (!replay) return;
  const { left, right, top, bottom } = geometry.area;
  context.beginPath();
  context.rect(left, top, right - left, bottom - top + 2);
  context.clip();

  bars.forEach((bar, position) => {
    const [value = null, low = null, high = null] = [replay, firstPages, allPages].map(
      (curve) => curve?.values[position],
    );
    const slot = geometry.slot(bar);
    const fill = (from: number, to: number, color: string, alpha: number): void => {
      context.fillStyle = color;
      context.globalAlpha = alpha;
      context.fillRect(slot.left, geometry.y(to), slot.width, geometry.y(from) - geometry.y(to));
    };
    // What the replay does not send is paled, so that the line reads as the new skyline.
    if (value !== null && value < bar.height) fill(value, bar.height, palette.background, 0.6);
    if (low !== null && high !== null) fill(low, high, palette.foreground, 0.09);
  });

  context.lineJoin = "round";
  for (const { end, values } of curves.toReversed()) {
    const path = stepsOf(values, picture);
    context.globalAlpha = end.isPending ? 0.3 : 1;
    context.setLineDash([]);
    context.strokeStyle = palette.background;
    context.lineWidth = end.isBound ? 2 : 4;
    context.stroke(path);
    context.setLineDash(end.isBound ? [2, 2] : []);
    context.strokeStyle = palette.foreground;
    context.lineWidth = end.isBound ? 1 : 2;
    context.stroke(path);
  }
}

function stepsOf(values: Curve["values"], { bars, geometry }: Picture): Path2D {
  const path = new Path2D();
  bars.forEach((bar, position) => {
    const value = values[position] ?? null;
    if (value === null) return;
    const { left, width } = geometry.slot(bar);
    if ((values[position - 1] ?? null) === null) path.moveTo(left, geometry.y(value));
    else path.lineTo(left, geometry.y(value));
    path.lineTo(left + width, geometry.y(value));
  });
  return path;
}
