import type { VNode } from "preact";

/** A figure's size against the largest in its list. */
export function ShareBar({ value, largest }: { value: number; largest: number }): VNode {
  return (
    <span class="share-bar" aria-hidden>
      <span style={{ width: `${largest > 0 ? (100 * value) / largest : 0}%` }} />
    </span>
  );
}
