import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Part } from "../../src/model/transcript";
import { useSize } from "../common/use-size";
import { usePalette } from "../theme/palette";

/** Its edges are shares of the painting, from its left and from its bottom. */
export interface Patch {
  part: Part;
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** A canvas that fills its parent, so that parts have the full chart's colours and patterns. */
export function Painting({ patches }: { patches: Patch[] }): VNode {
  const { parts } = usePalette();
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const width = Math.round(size.width * devicePixelRatio);
  const height = Math.round(size.height * devicePixelRatio);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.clearRect(0, 0, width, height);
    for (const { part, left, right, bottom, top } of patches) {
      const [x, y] = [Math.round(left * width), Math.round((1 - top) * height)];
      context.fillStyle = parts[part];
      context.fillRect(x, y, Math.round(right * width) - x, Math.round((1 - bottom) * height) - y);
    }
  });
  return <canvas ref={canvas} class="painting" width={width} height={height} aria-hidden />;
}
