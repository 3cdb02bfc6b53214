// The worker thread. Transcripts are read here, because other extensions share the host's thread.
import { gatherEvidence } from "../../analysis/evidence";
import { prepareCount, type PreparedCount } from "../../count/count-turn";
import { findTurn, loggedModel } from "../../count/target";
import { prepareExport, type PreparedExport } from "../../export/export-turn";
import { followTranscript } from "../../reading/follow";
import { looksLikeTranscript, type LoadedTranscript } from "../../reading/transcript";
import { InputError } from "../../model/input-error";
import { compareFiles } from "../compare/compare-files";
import { payloadFileName } from "../payload-name";
import type { WorkerMethods } from "./protocol";
import { post, serve } from "./serve";
import { problemsOf, snapshotOf } from "./snapshot";

const PROGRESS_STEP = 0.01;

// The SDK would send these to our base URL, and they were set for another. This thread has its own copy.
delete process.env.ANTHROPIC_CUSTOM_HEADERS;

let loaded: LoadedTranscript | undefined;
/** The latest state that the host has. */
let sent: LoadedTranscript | undefined;
let wake: (() => void) | undefined;
let planned: { job: PreparedCount; from: LoadedTranscript; stop: AbortController } | undefined;
let plannedExport: { job: PreparedExport; stop: AbortController } | undefined;

function requireLoaded(): LoadedTranscript {
  if (!loaded) throw new InputError("The transcript has not been read yet.");
  return loaded;
}

serve<WorkerMethods>({
  looksLikeTranscript,
  compare: compareFiles,
  load: (path) =>
    new Promise<LoadedTranscript>((resolve, reject) => {
      let reported = 0;
      followTranscript(path, {
        onProgress(fraction) {
          if (loaded || fraction - reported < PROGRESS_STEP) return;
          reported = fraction;
          post({ type: "progress", fraction });
        },
        onUpdate(update) {
          loaded = update;
          sent ??= update;
          resolve(update);
          wake?.();
        },
        // Once it has loaded, a file that is deleted or half rewritten leaves its last chart on show.
        onError: reject,
      });
    }).then(({ transcript }) => snapshotOf(transcript)),
  async nextUpdate() {
    if (loaded === sent) await new Promise<void>((resolve) => (wake = resolve));
    sent = requireLoaded();
    return snapshotOf(sent.transcript);
  },
  problems: (budgets) => Promise.resolve(sent ? problemsOf(sent.transcript, budgets) : []),
  evidence: () => Promise.resolve(sent ? gatherEvidence(sent.transcript) : []),
  payload: (threadId, blockId) => requireLoaded().payload(threadId, blockId),
  async payloadFile(threadId, blockId) {
    const from = requireLoaded();
    const block = from.transcript.threads.find(({ id }) => id === threadId)?.blocks[blockId];
    if (!block) throw new InputError("That block is not in the transcript.");
    const text = await from.payload(threadId, blockId);
    return { name: payloadFileName(block, text), text };
  },
  search: (threadId, query) => requireLoaded().search(threadId, query),
  findCountTarget(target) {
    const { thread, turn } = findTurn(requireLoaded().transcript, target);
    const model = loggedModel(thread, turn) ?? undefined;
    return Promise.resolve({ threadId: thread.id, turn: turn.index, model });
  },
  async planCount(target, settings) {
    const from = requireLoaded();
    const job = await prepareCount(from, target, settings);
    planned = { job, from, stop: new AbortController() };
    return job.preview;
  },
  async count(apiKey) {
    if (!planned) throw new InputError("The transcript was read again. Start the count anew.");
    const { job, from, stop } = planned;
    const { outcome, counted } = await job.run(apiKey, {
      signal: stop.signal,
      onProgress: (fraction) => post({ type: "countProgress", fraction }),
    });
    if (outcome.status === "counted") {
      // A file that grew meanwhile has a later snapshot, which must be sized again to take the counts in.
      loaded = loaded === from ? counted : await requireLoaded().withCounts(outcome.count.thread, new Map());
      wake?.();
    }
    return outcome;
  },
  endCount() {
    planned?.stop.abort();
    planned = undefined;
    return Promise.resolve();
  },
  async planExport(target, baseUrl) {
    const job = await prepareExport(requireLoaded(), target, baseUrl);
    plannedExport = { job, stop: new AbortController() };
    return job.previewSummary();
  },
  async export(apiKey) {
    if (!plannedExport) throw new InputError("The transcript was read again. Start the export anew.");
    return plannedExport.job.run(apiKey, {
      signal: plannedExport.stop.signal,
      onProgress: (fraction) => post({ type: "summaryProgress", fraction }),
    });
  },
  endExport() {
    plannedExport?.stop.abort();
    plannedExport = undefined;
    return Promise.resolve();
  },
});
