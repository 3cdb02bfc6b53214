// How the server-wide fix bears on single tools.
import type { CreationInfo, HandlerInfo } from "../types";

/** From this many unbounded tools on, one line is better than a rewrite of each. */
export const MANY_TOOLS = 3;

export const runs = ({ frameworks }: CreationInfo, { framework }: Pick<HandlerInfo, "framework">): boolean =>
  frameworks.includes(framework);

export const isUnbounded = ({ faults }: HandlerInfo): boolean =>
  faults.some(({ rule }) => rule === "unbounded-result");

/** Paging cannot bring back what a handler has cut. */
export const wouldHelp = (handler: HandlerInfo): boolean =>
  !handler.isPaged && (isUnbounded(handler) || handler.faults.length === 0);

/** Whether all that could run it in its own file are bound. */
export function isBoundBeside(handler: HandlerInfo, creations: CreationInfo[]): boolean {
  const own = creations.filter((creation) => runs(creation, handler));
  return own.length > 0 && own.every(({ isBound }) => isBound);
}

/** A tool whose server or agent pages every result. What it cuts itself is still lost. */
export function asPaged(handler: HandlerInfo): HandlerInfo {
  const faults = handler.faults.filter(({ rule }) => rule !== "unbounded-result");
  const [cut] = faults;
  if (cut) return { ...handler, faults, verdict: "lossy", grounds: cut.message };
  const grounds = "Its server or agent pages every result.";
  return { ...handler, faults, isPaged: true, verdict: "paged", grounds };
}
