// The worker thread. Transcripts are read here, because other extensions share the host's thread.
import { parentPort } from "node:worker_threads";
import { loadTranscript, looksLikeTranscript, type LoadedTranscript } from "../../load/transcript";
import { InputError } from "../../model/input-error";
import type { WorkerMessage, WorkerMethods, WorkerRequest } from "./protocol";

const PROGRESS_STEP = 0.01;

let loaded: LoadedTranscript | undefined;

function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

function requireLoaded(): LoadedTranscript {
  if (!loaded) throw new InputError("The transcript has not been read yet.");
  return loaded;
}

const methods: WorkerMethods = {
  looksLikeTranscript,
  async load(path) {
    let reported = 0;
    loaded = await loadTranscript(path, {
      onProgress(fraction) {
        if (fraction - reported < PROGRESS_STEP) return;
        reported = fraction;
        post({ type: "progress", fraction });
      },
    });
    return loaded.transcript;
  },
  payload: (threadId, blockId) => requireLoaded().payload(threadId, blockId),
  search: (threadId, query) => requireLoaded().search(threadId, query),
};

async function answer({ id, method, args }: WorkerRequest): Promise<void> {
  try {
    const value: unknown = await Reflect.apply(methods[method], undefined, args);
    post({ type: "answer", id, value });
  } catch (error) {
    post({ type: "error", id, error, isInputError: error instanceof InputError });
  }
}

parentPort?.on("message", (request: WorkerRequest) => void answer(request));
