import { basename } from "node:path";
import { exactTokens, plural, shortTokens } from "../../analysis/wording";
import { UNKNOWN_AGENT, type Run } from "../../runs/run";
import { plainLabel } from "../plain-text";
import type { Reading } from "./figure-cache";

/** A row is one line, so a longer title would push the figures out of a side panel. */
const MAX_ROW_TITLE = 20;

export const runTitle = ({ title, path }: Run): string => plainLabel(title?.trim() || basename(path));

/** Saved runs of one task, such as before and after a fix, differ only in the names of their files. */
export function sharingATitle(runs: Run[]): Set<string> {
  const saved = runs.filter(({ agent }) => agent === UNKNOWN_AGENT);
  const counts = new Map<string, number>();
  for (const run of saved) counts.set(runTitle(run), (counts.get(runTitle(run)) ?? 0) + 1);
  return new Set(saved.filter((run) => counts.get(runTitle(run)) !== 1).map(({ path }) => path));
}

export function rowTitle(run: Run, isShared = false): string {
  const characters = Array.from(isShared ? plainLabel(basename(run.path)) : runTitle(run));
  if (characters.length <= MAX_ROW_TITLE) return characters.join("");
  return `${characters
    .slice(0, MAX_ROW_TITLE - 1)
    .join("")
    .trimEnd()}…`;
}

/** The peak leads, since a narrow panel cuts off the end. */
export function rowDescription(run: Run, reading: Reading | undefined): string {
  const agent = plainLabel(run.agent);
  if (!reading) return agent;
  if ("failure" in reading) return `unreadable · ${agent}`;
  const { turns, peak } = reading;
  const size = peak ? [shortTokens(peak.tokens, peak.estimated)] : [];
  return [...size, plural(turns, "turn"), agent].join(" · ");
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
