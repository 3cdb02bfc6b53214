// The messages between the live view and the editor. Both sides compile against this file.
import type { LiveSummary } from "../analysis/live-summary";
import { percent, shortTokens } from "../analysis/wording";
import type { ToolHome } from "./protocol";

export interface LiveRun {
  /** Text from the transcript, or else the file's name. */
  title: string;
  agent: string;
  active: boolean;
  pinned: boolean;
}

export type LiveReading =
  | { status: "loading" }
  /** The file is gone or is no transcript yet. It is still followed. */
  | { status: "waiting"; message: string }
  | { status: "failed"; message: string }
  | { status: "ready"; summary: LiveSummary };

/** A live run that is not the one on show, at its last turn. */
export interface OtherRun {
  path: string;
  title: string;
  total: number;
  window: number | null;
  estimated: boolean;
  isPastBudget: boolean;
}

export function fillText({
  total,
  window,
  estimated,
}: Pick<OtherRun, "total" | "window" | "estimated">): string {
  return shortTokens(total, estimated) + (window === null ? "" : ` (${percent(total, window, estimated)})`);
}

export interface LiveState {
  run: LiveRun;
  reading: LiveReading;
  others?: OtherRun[];
  /** Of the tools over budget, those whose handler has been found in the workspace. */
  toolHomes?: Array<[tool: string, home: ToolHome]>;
}

/** The state is null when there is no run to follow. */
export interface LiveHostMessage {
  type: "state";
  state: LiveState | null;
}

export type { LiveViewMessage } from "./view-messages";
