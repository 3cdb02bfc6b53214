import { showsReplay } from "../chart/ends";
import { MODES } from "../chart/modes";
import type { Change, ViewState } from "../state/view-state";

/** Opens or closes the panel, and takes the focus along. */
export function showWhatIf(whatIfIsOpen: boolean, { mode }: ViewState, change: Change): void {
  change({ whatIfIsOpen, mode: whatIfIsOpen && !showsReplay(MODES[mode]) ? "context" : mode });
  const target = whatIfIsOpen ? "#what-if" : '[data-testid="toggle-what-if"]';
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>(target)?.focus({ preventScroll: whatIfIsOpen }),
  );
}
