// What the first records of a file say about the run in it.
import type { RunFacts } from "../importers/format";
import { previewOf } from "../model/piece";
import { probe, type Sighting } from "../reading/probe";
import { UNKNOWN_AGENT } from "./run";
import type { Needs } from "./places/run-files";

export interface RunStart extends RunFacts {
  agent: string;
}

/** Null if the file cannot be read, or does not begin like a run. */
export async function readRunStart(path: string, needs?: Needs): Promise<RunStart | null> {
  let start: RunStart | null = null;
  let prompt: string | undefined;
  const factsIn = ({ format, record }: Sighting): RunStart | undefined => {
    if (format.listing) return { agent: format.listing.agent, ...format.listing.facts(record) };
    const pieces = format.pieces(record);
    prompt ??= pieces.find(({ kind }) => kind === "user")?.text;
    // Settings and data sets also have an `input` or `messages`. In a run, a model has answered.
    const isAnswered = pieces.some(({ kind }) => kind === "assistant" || kind === "toolCalls");
    return isAnswered ? { agent: UNKNOWN_AGENT, title: prompt } : undefined;
  };
  try {
    for await (const sighting of probe(path, { deep: needs !== undefined, glances: needs === "title" })) {
      if (sighting.extent === "cut" || (sighting.extent === "long" && start)) break;
      if (sighting.extent === "glance" && !sighting.format.listing) continue;
      const facts = factsIn(sighting);
      const title = previewOf(facts?.title ?? "") || undefined;
      if (!facts || (sighting.extent === "glance" && !title)) continue;
      start ??= { agent: facts.agent, id: facts.id, parentId: facts.parentId };
      start.cwd ??= facts.cwd;
      start.title ??= title;
      start.lesserTitle ??= previewOf(facts.lesserTitle ?? "") || undefined;
      if (start.title && (needs !== "title and folder" || start.cwd !== undefined)) break;
    }
  } catch {
    // One file that is gone, locked or damaged must not cost the list its other runs.
  }
  if (start) start.title ??= start.lesserTitle;
  return start;
}
