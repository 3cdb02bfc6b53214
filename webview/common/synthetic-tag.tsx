import type { VNode } from "preact";

export function SyntheticTag(): VNode {
  return (
    <span
      class="tag"
      data-testid="synthetic"
      title="The file says that it is made up: its figures are not a real model's."
    >
      synthetic
    </span>
  );
}
