import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Command } from "commander";
import { failedCallsText } from "../analysis/failed-calls";
import { withModelSettings } from "../analysis/model-settings";
import { TurnChanges } from "../analysis/turn-changes";
import { UnfinishedInputError } from "../model/input-error";
import { followTranscript } from "../reading/follow";
import { Following } from "../runs/following";
import { withSubagents, type Run } from "../runs/run";
import { budgetsFor } from "./options";
import { placeLines, runsHere } from "./runs";
import { inert, printError, printJson } from "./terminal";
import { TurnLines } from "./turn-lines";

/** The pause between looks for runs: at least `pauseMs`, and `timesCost` times what the last one took. */
const LOOKS = { pauseMs: 1000, timesCost: 10 };

export function addWatchCommand(program: Command): void {
  program
    .command("watch")
    .description("follow a transcript as it grows")
    .argument("[file]", "a transcript; if not given, whichever run of this folder is growing")
    .option("--json", "print one line of JSON for each new or changed turn")
    .action(watch);
}

async function watch(given: string | undefined, { json = false }: { json?: boolean }): Promise<void> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  process.once("SIGINT", end).once("SIGTERM", end);
  process.stdout.once("error", end);

  if (given === undefined) return watchFolder(json, ending.signal);
  const ended = once(ending.signal, "abort");
  const start = await watcherOf(given, json);
  let refusal: Error | undefined;
  const stop = start((error) => {
    refusal = error;
    end();
  });
  await ended;
  stop();
  if (refusal) throw refusal;
}

async function watchFolder(json: boolean, signal: AbortSignal): Promise<void> {
  // A run that is taken up again goes on where its lines stopped.
  const watchers = new Map<string, Start>();
  let stop: (() => void) | undefined;
  try {
    for await (const file of runsToFollow(signal)) {
      stop?.();
      if (stop && json) printJson({ reset: true, file });
      const start = (json ? undefined : watchers.get(file)) ?? (await watcherOf(file, json));
      watchers.set(file, start);
      stop = start(({ message }) => printError(message));
    }
  } finally {
    stop?.();
  }
}

/** Gives a path each time that another run is the one to follow. */
async function* runsToFollow(signal: AbortSignal): AsyncGenerator<string> {
  const following = new Following();
  let known: Map<string, { modified: number; size: number }> | undefined;
  let followed: string | undefined;
  while (!signal.aborted) {
    const started = performance.now();
    const { runs, places } = await runsHere();
    if (!known && runs.length === 0)
      console.error(
        ["Waiting for a run in this folder. Press Ctrl+C to stop.", ...placeLines(places)].join("\n"),
      );
    const before = known;
    known = new Map();
    for (const run of runs) {
      const last = before?.get(run.path);
      const size = last?.modified === run.modified ? last.size : sizeOf(run);
      known.set(run.path, { modified: run.modified, size });
      if (before && size > (last?.size ?? 0)) following.noteGrowth(run.path);
    }
    const pause = Math.max(LOOKS.pauseMs, LOOKS.timesCost * (performance.now() - started));
    const chosen = following.choose(runs)?.path;
    // A run that is only touched does not take over.
    const isNews = chosen !== followed && (!known.has(followed ?? "") || following.isGrowing(chosen ?? ""));
    if (chosen && isNews) yield (followed = chosen);
    await setTimeout(pause, undefined, { signal }).catch(() => undefined);
  }
}

function sizeOf(run: Run): number {
  return withSubagents([run]).reduce(
    (sum, { path }) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

/** Follows a file, and gives the function that stops. `onRefusal` is for a file that is no transcript. */
type Start = (onRefusal: (error: Error) => void) => () => void;

async function watcherOf(file: string, json: boolean): Promise<Start> {
  const budgets = await budgetsFor(file, {});
  const lines = json ? undefined : new TurnLines(budgets);
  const turns = new TurnChanges();
  let hasBegun = false;
  let failuresTold = 0;
  return (onRefusal) => {
    console.error(inert(`${existsSync(file) ? "Watching" : "Waiting for"} ${file}. Press Ctrl+C to stop.`));
    let quietMs = Math.max(0, Date.now() - (existsSync(file) ? statSync(file).mtimeMs : Infinity));
    const follower = followTranscript(file, {
      onUpdate({ transcript }, wasRewritten) {
        const threads = transcript.threads.map((thread) => withModelSettings(thread, budgets.models));
        const { reset, changes } = turns.since({ ...transcript, threads }, wasRewritten);
        if (reset) lines?.startOver();
        if (lines) lines.print(threads, quietMs);
        else for (const line of reset ? [{ reset }, ...changes] : changes) printJson(line);
        const { failedCalls } = transcript;
        if (failedCalls && failedCalls.count > failuresTold) console.error(failedCallsText(failedCalls));
        failuresTold = failedCalls?.count ?? 0;
        [hasBegun, quietMs] = [true, 0];
      },
      onError(error) {
        if (error instanceof UnfinishedInputError) return;
        if (hasBegun) printError(error.message);
        else if (existsSync(file)) onRefusal(error);
      },
    });
    return () => {
      follower.stop();
      lines?.flush();
    };
  };
}
