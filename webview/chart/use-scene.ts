import { useMemo } from "preact/hooks";
import type { Budgets } from "../../src/analysis/budgets";
import type { ThreadProfile } from "../../src/analysis/profile";
import type { Series } from "../common/series";
import { usePalette } from "../theme/palette";
import { endsOf, showsReplay, type Replay } from "./ends";
import { bucketTurns } from "./bars";
import { curveOf, highestOf, type Curve } from "./curves";
import { ghostOf } from "./ghosts";
import { makeRoom, verticalScale } from "./limits";
import type { Mode } from "./modes";
import type { TurnRange } from "./range";
import type { Scene } from "./scene";

export interface SceneInputs {
  profile: ThreadProfile;
  budgets: Budgets;
  range: TurnRange;
  mode: Mode;
  hiddenParts: Series[];
  replay: Replay | null;
}

const NARROWEST_BAR = 3;
const MOST_BARS = 250;

/** The curves are apart from the scene, so that a slider costs a new layout only when the axis changes. */
export function useScene(
  { profile, budgets, range, mode, hiddenParts, replay }: SceneInputs,
  present: Series[],
  width: number,
): { scene: Scene; curves: Curve[] } {
  const { turns, cacheBreaks } = profile;
  const palette = usePalette();
  const parts = useMemo(() => present.filter((part) => !hiddenParts.includes(part)), [present, hiddenParts]);
  const bars = useMemo(
    () => bucketTurns(turns, range, mode, parts, Math.min(MOST_BARS, Math.floor(width / NARROWEST_BAR))),
    [turns, range, mode, parts, width],
  );
  const curves = useMemo(
    () =>
      replay && showsReplay(mode) ? endsOf(replay).map((end) => curveOf(end, bars, mode, hiddenParts)) : [],
    [replay, bars],
  );

  // A limit on the whole prompt says nothing about some of its parts.
  const limited = verticalScale(
    bars,
    mode.id === "context" && parts.length === present.length ? budgets : null,
  );
  const scale = makeRoom(limited, Math.max(highestOf(curves[0]), highestOf(curves[1])), {
    "all pages": highestOf(curves[2]),
    "cleared tokens": Math.max(0, ...bars.map((bar) => bar.height + ghostOf(bar, mode))),
  });
  const scene = useMemo<Scene>(
    () => ({ mode, turns, range, bars, parts, cacheBreaks, scale, palette }),
    [profile, bars, budgets, palette, scale.top, scale.offScale.join()],
  );
  return { scene, curves };
}
