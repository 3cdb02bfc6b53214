// A count in two steps, so that the user can be told what will be sent before anything is.
import { hash } from "node:crypto";
import type { LoadedTranscript } from "../reading/transcript";
import { InputError } from "../model/input-error";
import type { AnthropicRequest } from "../requests/anthropic";
import { turnEntries } from "../requests/entries";
import { addToCache, readCache } from "./cache";
import { connect, type Counter } from "./counter";
import { ApiFailure, parseBaseUrl } from "./endpoint";
import { planCount } from "./plan";
import { findTurn, loggedModel, modelToCount } from "./target";
import type { CountOutcome, CountPreview, CountSettings, CountTarget } from "./types";

const PARALLEL_REQUESTS = 4;
export const MAX_REQUEST_MB = 32;

export interface RunOptions {
  signal: AbortSignal;
  onProgress?: (fraction: number) => void;
}

export interface PreparedCount {
  preview: CountPreview;
  /** Unless the outcome is a count, `counted` is the transcript as it was. */
  run(apiKey: string, options: RunOptions): Promise<{ outcome: CountOutcome; counted: LoadedTranscript }>;
}

/** Sends nothing. Throws an InputError for a turn that cannot be counted. */
export async function prepareCount(
  loaded: LoadedTranscript,
  target: CountTarget,
  settings: CountSettings,
): Promise<PreparedCount> {
  const baseUrl = parseBaseUrl(settings.baseUrl);
  const { thread, turn } = findTurn(loaded.transcript, target);
  const model = modelToCount(loggedModel(thread, turn), target.model);
  const entries = await turnEntries(loaded, thread, turn.index);
  if (entries.length === 0)
    throw new InputError(`The file holds nothing of the prompt of turn ${turn.index}.`);
  const plan = planCount(thread, entries);
  const turnBytes = Buffer.byteLength(JSON.stringify(plan.requests[0]));
  if (turnBytes > MAX_REQUEST_MB * 1e6)
    throw new InputError(
      `Turn ${turn.index} is larger than the ${MAX_REQUEST_MB} MB that the counter takes.`,
    );

  const known = await readCache(settings.cacheFolder);
  const hashes = new Map<AnthropicRequest, string>();
  const unknown = new Map<string, AnthropicRequest>();
  let bytes = 0;
  for (const request of plan.requests) {
    const body = JSON.stringify({ model, ...request });
    // A gateway may count in its own way, so its answers stand only for itself.
    const key = hash("sha256", `${baseUrl.href}\n${body}`);
    hashes.set(request, key);
    if (known.has(key) || unknown.has(key)) continue;
    unknown.set(key, request);
    bytes += Buffer.byteLength(body);
  }

  return {
    preview: { turn: turn.index, model, origin: baseUrl.origin, requests: unknown.size, bytes, turnBytes },
    async run(apiKey, options) {
      const answers = new Map<string, number>();
      try {
        if (unknown.size > 0) await ask(await connect(baseUrl, apiKey, model), unknown, answers, options);
      } catch (error) {
        if (options.signal.aborted) return { outcome: { status: "cancelled" }, counted: loaded };
        if (!(error instanceof ApiFailure)) throw error;
        const { message, keyWasRefused } = error;
        return { outcome: { status: "failed", message, keyWasRefused }, counted: loaded };
      } finally {
        await addToCache(settings.cacheFolder, answers);
      }
      const { figures, sizes } = plan.read((request) => {
        const key = hashes.get(request) ?? "";
        return answers.get(key) ?? known.get(key) ?? NaN;
      });
      const { reportedInputTokens } = turn;
      const count = { thread: thread.id, turn: turn.index, model, reportedInputTokens, ...figures };
      return { outcome: { status: "counted", count }, counted: await loaded.withCounts(thread.id, sizes) };
    },
  };
}

/** Fills `answers` as they come, so that they can be kept after a failure. */
async function ask(
  counter: Counter,
  requests: Map<string, AnthropicRequest>,
  answers: Map<string, number>,
  { signal, onProgress }: RunOptions,
): Promise<void> {
  const ended = new AbortController();
  const stop = AbortSignal.any([signal, ended.signal]);
  const waiting = [...requests];
  async function work(queue: typeof waiting): Promise<void> {
    for (let next = queue.shift(); next; next = queue.shift()) {
      answers.set(next[0], await counter(next[1], stop));
      onProgress?.(answers.size / requests.size);
    }
  }
  try {
    // One goes alone, so that a wrong key or model costs one request.
    await work(waiting.splice(0, 1));
    await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, () => work(waiting)));
  } finally {
    ended.abort();
  }
}
