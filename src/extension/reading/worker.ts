// The thread that reads one run, because other extensions share the host's thread. It says when the run has
// changed, and each subscriber asks for what it shows. To copy a transcript to the host would hold that up.
import { constants, gzipSync } from "node:zlib";
import { Adviser } from "../../advice/advise";
import type { Budgets } from "../../analysis/budgets";
import { gatherEvidence } from "../../analysis/evidence";
import { LiveSummarizer } from "../../analysis/live-summary";
import { chartPage, writePage } from "../../export/pages";
import { InputError } from "../../model/input-error";
import type { Transcript } from "../../model/transcript";
import { followTranscript } from "../../reading/follow";
import { looksLikeTranscript, type LoadedTranscript } from "../../reading/transcript";
import { changesBetween } from "../../view/transcript-changes";
import { compareFiles } from "../compare/compare-files";
import { serve, type ProgressEvents } from "../worker/serve";
import { apiJobs, type Job } from "./api-jobs";
import { KeptUse } from "./kept-use";
import { payloadFileName } from "./payload-name";
import { problemsOf } from "./problem-rows";

const PROGRESS_STEP = 0.01;
/** A file that is rewritten whole is unreadable for a moment, and the views must not blink. */
const GRACE_MS = 500;

/** All that the host holds of a transcript. */
export interface Outline extends Pick<Transcript, "format" | "files"> {
  threadCount: number;
  warningCount: number;
  /** The turns and blocks of all threads. It rises when the run goes on, and not when its file is only touched. */
  extent: number;
}

export interface ReadingEvents extends ProgressEvents {
  onUpdate: (outline: Outline) => void;
  /** The file is gone, or is no transcript now. It is still followed. */
  onUnreadable: (message: string) => void;
  onJobProgress: (job: Job, fraction: number) => void;
}

let loaded: LoadedTranscript | undefined;
const summarizer = new LiveSummarizer();
const use = new KeptUse();
/** What each chart has been sent. */
const shown = new Map<number, Transcript>();

function current(): LoadedTranscript {
  if (!loaded) throw new InputError("The transcript has not been read yet.");
  return loaded;
}

function publish(update: LoadedTranscript): void {
  loaded = update;
  const { format, files, threads, warnings } = update.transcript;
  const extent = threads.reduce((sum, { turns, blocks }) => sum + turns.length + blocks.length, 0);
  const outline = { format, files, threadCount: threads.length, warningCount: warnings.length, extent };
  void host.$callEvent("onUpdate", outline);
}

/** Once for each worker. */
function follow(path: string): void {
  let reported = 0;
  let grace: NodeJS.Timeout | undefined;
  followTranscript(path, {
    onProgress(fraction) {
      if (loaded || fraction - reported < PROGRESS_STEP) return;
      reported = fraction;
      void host.$callEvent("onProgress", fraction);
    },
    onUpdate(update) {
      clearTimeout(grace);
      publish(update);
    },
    onError({ message }) {
      clearTimeout(grace);
      if (!loaded) summarizer.startEmpty();
      grace = setTimeout(() => void host.$callEvent("onUnreadable", message), loaded ? GRACE_MS : 0);
    },
  });
}

/** What has changed since this chart last asked, as gzipped JSON. */
function changesFor(chart: number): Uint8Array {
  const transcript = use.addTo(current().transcript);
  const json = JSON.stringify(changesBetween(shown.get(chart), transcript));
  shown.set(chart, transcript);
  // The editor sends a plain Uint8Array as bytes, but a Buffer as a list of numbers.
  return new Uint8Array(gzipSync(json, { level: constants.Z_BEST_SPEED }));
}

/** A block's whole text, with a title for its tab. */
async function payloadFile(threadId: string, blockId: number): Promise<{ name: string; text: string }> {
  const from = current();
  const block = from.transcript.threads.find(({ id }) => id === threadId)?.blocks[blockId];
  if (!block) throw new InputError("That block is not in the transcript.");
  const text = await from.payload(threadId, blockId);
  return { name: payloadFileName(block, text), text };
}

const methods = {
  looksLikeTranscript,
  compare: compareFiles,
  follow,
  changesFor,
  forgetChart: (chart: number) => shown.delete(chart),
  summary: (budgets: Budgets, since: number) => summarizer.summarize(current().transcript, budgets, since),
  problems: (budgets: Budgets) => problemsOf(current().transcript, budgets),
  findUse: () => use.find(current()),
  advice: (budgets: Budgets) => new Adviser(budgets).add(use.addTo(current().transcript)).advice(),
  evidence: () => gatherEvidence(current().transcript),
  payload: (threadId: string, blockId: number) => current().payload(threadId, blockId),
  payloadFile,
  writeChartPage: async (path: string, budgets: Budgets, includeText: boolean) =>
    writePage(path, await chartPage(current(), budgets, includeText)),
  search: (threadId: string, query: string) => current().search(threadId, query),
  ...apiJobs({ current, publish, onProgress: onJobProgress }),
};

export type ReadingMethods = typeof methods;

const host = serve<ReadingMethods, ReadingEvents>(methods);

function onJobProgress(job: Job, fraction: number): void {
  void host.$callEvent("onJobProgress", job, fraction);
}
