// Runs in the worker thread. A count or an export is planned first, so that what is sent is what the user agreed to.
import type { PreparedCount } from "../../count/count-turn";
import { findTurn, loggedModel } from "../../count/target";
import type { CountOutcome, CountPreview, CountSettings, CountTarget } from "../../count/types";
import type { PreparedExport } from "../../export/export-turn";
import type { ExportOutcome, ExportTarget, SummaryPreview } from "../../export/types";
import { InputError } from "../../model/input-error";
import type { LoadedTranscript } from "../../reading/transcript";

// The SDK would send these to our base URL, and they were set for another. This thread has its own copy.
delete process.env.ANTHROPIC_CUSTOM_HEADERS;

export type Job = "count" | "export";

interface Source {
  current: () => LoadedTranscript;
  publish: (counted: LoadedTranscript) => void;
  onProgress: (job: Job, fraction: number) => void;
}

export interface ApiJobs {
  /** Fills in the thread, the turn and, if the file names one, the model. */
  findCountTarget: (target: CountTarget) => CountTarget;
  /** Sends nothing. */
  planCount: (target: CountTarget, settings: CountSettings) => Promise<CountPreview>;
  /** Sends what was last planned. The counts arrive as an update. */
  count: (apiKey: string) => Promise<CountOutcome>;
  /** Sends nothing. Null when the request needs no summary. */
  planExport: (target: ExportTarget, baseUrl: string) => Promise<SummaryPreview | null>;
  /** Writes what was last planned. Without a key, nothing is sent. */
  export: (apiKey: string | undefined) => Promise<ExportOutcome>;
  /** Stops a job, and lets go of its plan. */
  endJob: (job: Job) => void;
}

export function apiJobs({ current, publish, onProgress }: Source): ApiJobs {
  const plans: {
    count?: { prepared: PreparedCount; from: LoadedTranscript; stop: AbortController } | undefined;
    export?: { prepared: PreparedExport; stop: AbortController } | undefined;
  } = {};

  return {
    findCountTarget(target) {
      const { thread, turn } = findTurn(current().transcript, target);
      return { threadId: thread.id, turn: turn.index, model: loggedModel(thread, turn) ?? undefined };
    },
    async planCount(target, settings) {
      const { prepareCount } = await import("../../count/count-turn");
      const from = current();
      const prepared = await prepareCount(from, target, settings);
      plans.count = { prepared, from, stop: new AbortController() };
      return prepared.preview;
    },
    async count(apiKey) {
      if (!plans.count) throw new InputError("The transcript was read again. Start the count anew.");
      const { prepared, from, stop } = plans.count;
      const { outcome, counted } = await prepared.run(apiKey, {
        signal: stop.signal,
        onProgress: (fraction) => onProgress("count", fraction),
      });
      // A file that grew meanwhile has a later state, which must be sized again to take the counts in.
      if (outcome.status === "counted")
        publish(current() === from ? counted : await current().withCounts(outcome.count.thread, new Map()));
      return outcome;
    },
    async planExport(target, baseUrl) {
      const { prepareExport } = await import("../../export/export-turn");
      const prepared = await prepareExport(current(), target, baseUrl);
      plans.export = { prepared, stop: new AbortController() };
      return prepared.previewSummary();
    },
    async export(apiKey) {
      if (!plans.export) throw new InputError("The transcript was read again. Start the export anew.");
      return plans.export.prepared.run(apiKey, {
        signal: plans.export.stop.signal,
        onProgress: (fraction) => onProgress("export", fraction),
      });
    },
    endJob(job) {
      plans[job]?.stop.abort();
      plans[job] = undefined;
    },
  };
}
