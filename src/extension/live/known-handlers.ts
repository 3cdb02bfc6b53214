import type { LiveState } from "../../view/live-protocol";
import type { ToolHome } from "../../view/protocol";

/** A search reads the workspace, and a live run changes twice a second. */
const FRESH_FOR_MS = 60_000;

/** Which of a live run's tools have a handler or a server to open. One that is built into the agent has neither. */
export class KnownHandlers {
  private readonly askedAt = new Map<string, number>();
  private readonly found = new Map<string, ToolHome>();

  constructor(
    private readonly search: (tool: string) => Promise<ToolHome | null>,
    private readonly onChange: () => void,
  ) {}

  /** Gives what is known now, and starts the searches that are due. */
  addTo(state: LiveState | null): LiveState | null {
    if (state?.reading.status !== "ready") return state;
    for (const { tool, overBudget } of state.reading.summary.feed) if (overBudget) void this.ask(tool);
    return { ...state, toolHomes: [...this.found] };
  }

  private async ask(tool: string): Promise<void> {
    if (Date.now() - (this.askedAt.get(tool) ?? -Infinity) < FRESH_FOR_MS) return;
    this.askedAt.set(tool, Infinity);
    const home = await this.search(tool).catch(() => null);
    this.askedAt.set(tool, Date.now());
    if (home === (this.found.get(tool) ?? null)) return;
    if (home) this.found.set(tool, home);
    else this.found.delete(tool);
    this.onChange();
  }
}
