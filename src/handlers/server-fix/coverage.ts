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

/** A tool is paged when all that could run it in its file are bound. What it cuts itself is still lost. */
export function underCreations(handler: HandlerInfo, creations: CreationInfo[]): HandlerInfo {
  const own = creations.filter((creation) => runs(creation, handler));
  if (own.length === 0 || !own.every(({ isBound }) => isBound)) return handler;
  const faults = handler.faults.filter(({ rule }) => rule !== "unbounded-result");
  const [cut] = faults;
  if (cut) return { ...handler, faults, verdict: "lossy", grounds: cut.message };
  const grounds = "Its server or agent pages every result.";
  return { ...handler, faults, isPaged: true, verdict: "paged", grounds };
}
