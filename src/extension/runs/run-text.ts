import { basename } from "node:path";
import { exactTokens, plural, shortTokens } from "../../analysis/wording";
import { UNKNOWN_AGENT, type Run } from "../../runs/run";
import { plainLabel } from "../plain-text";
import type { Reading } from "./figure-cache";

/** A row is one line, so a longer title would push the figures out of a side panel. */
const MAX_ROW_TITLE = 17;

export const runTitle = ({ title, path }: Run): string => plainLabel(title?.trim() || basename(path));

/** Runs whose rows would begin alike, such as one task before and after a fix. */
export function sharingATitle(runs: Run[]): Set<string> {
  const counts = new Map<string, number>();
  for (const run of runs) counts.set(rowTitle(run), (counts.get(rowTitle(run)) ?? 0) + 1);
  return new Set(runs.filter((run) => !run.title || counts.get(rowTitle(run)) !== 1).map(({ path }) => path));
}

/** A person names a saved file. An agent names its log by an id, which says nothing. */
const isSaved = ({ agent }: Run): boolean => agent === UNKNOWN_AGENT;

export function rowTitle(run: Run, isShared = false): string {
  const name = isShared && isSaved(run) ? plainLabel(basename(run.path)) : runTitle(run);
  const characters = Array.from(run.title || isSaved(run) ? name : "Untitled");
  if (characters.length <= MAX_ROW_TITLE) return characters.join("");
  return `${characters
    .slice(0, MAX_ROW_TITLE - 1)
    .join("")
    .trimEnd()}…`;
}

/** What tells it from the next row leads, since a narrow panel cuts off the end. */
export function rowDescription(
  run: Run,
  reading: Reading | undefined,
  isShared = false,
  now = new Date(),
): string {
  const origin = isSaved(run) ? [] : [...(isShared ? [timeOf(run, now)] : []), plainLabel(run.agent)];
  return [...origin, ...figuresOf(reading)].join(" · ");
}

function figuresOf(reading: Reading | undefined): string[] {
  if (!reading) return [];
  if ("failure" in reading) return ["unreadable"];
  const { turns, peak } = reading;
  return [...(peak ? [shortTokens(peak.tokens, peak.estimated)] : []), plural(turns, "turn")];
}

/** 14:05:09 today, and Mar 3 14:05 before. */
function timeOf({ modified }: Run, now: Date): string {
  const written = new Date(modified);
  const clock = written.toTimeString().slice(0, 8);
  if (written.toDateString() === now.toDateString()) return clock;
  return `${written.toLocaleDateString("en-US", { month: "short", day: "numeric" })} ${clock.slice(0, 5)}`;
}

/** For a hover and a screen reader. */
export function runFacts(run: Run, reading: Reading | undefined): string[] {
  const facts = [runTitle(run), plainLabel(run.agent)];
  if (!reading) return facts;
  if ("failure" in reading) return [...facts, reading.failure];
  const { turns, peak } = reading;
  const size = peak ? `, peak ${exactTokens(peak.tokens, peak.estimated)} tokens` : "";
  return [...facts, plural(turns, "turn") + size];
}
