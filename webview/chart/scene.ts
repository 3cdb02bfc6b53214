import type { CacheBreak } from "../../src/analysis/cache-breaks";
import type { ComposedTurn } from "../../src/analysis/composition";
import type { Series } from "../common/series";
import type { Palette } from "../theme/palette";
import type { Band } from "./band";
import type { Bar } from "./bars";
import type { BreakMark } from "./breaks";
import type { Curve } from "./curves";
import type { VerticalScale } from "./limits";
import type { Mark } from "./marks";
import type { Mode } from "./modes";
import type { TurnRange } from "./range";

/** What the chart shows, in turns and in its mode's unit. */
export interface Scene {
  mode: Mode;
  turns: ComposedTurn[];
  range: TurnRange;
  bars: Bar[];
  /** The series on show, from the bottom up. */
  parts: Series[];
  cacheBreaks: CacheBreak[];
  scale: VerticalScale;
  palette: Palette;
}

/** The selection as the chart shows it. */
export interface Highlight {
  turn: number | null;
  blockId: number | null;
  band: Band | null;
}

/** Where the scene lies on the canvas, in CSS pixels. */
export interface Geometry {
  area: { left: number; right: number; top: number; bottom: number };
  y(value: number): number;
  /** All the room that these turns have. */
  slot(turns: TurnRange): Span;
  /** The slot without the gap between bars. */
  span(turns: TurnRange): Span;
  turnAt(x: number): number;
}

/** A scene as it is painted. */
export interface Picture extends Scene {
  geometry: Geometry;
  marks: Mark[];
  breakMarks: BreakMark[];
  highlight: Highlight;
  /** A replay's line, then with paging its two ends. */
  curves: Curve[];
}

export interface Span {
  left: number;
  width: number;
}

export const centre = ({ left, width }: Span): number => left + width / 2;
