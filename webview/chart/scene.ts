import type { ComposedTurn } from "../../src/analysis/composition";
import type { Part } from "../../src/model/transcript";
import type { Palette } from "../theme/palette";
import type { Band } from "./band";
import type { Bar } from "./bars";
import type { VerticalScale } from "./limits";
import type { Mark } from "./marks";
import type { TurnRange } from "./range";

/** What the chart shows, in turns and tokens. */
export interface Scene {
  turns: ComposedTurn[];
  range: TurnRange;
  bars: Bar[];
  /** The parts on show, from the bottom up. */
  parts: Part[];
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
  y(tokens: number): number;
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
  highlight: Highlight;
}

export interface Span {
  left: number;
  width: number;
}

export const centre = ({ left, width }: Span): number => left + width / 2;
