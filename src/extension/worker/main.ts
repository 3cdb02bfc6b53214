// The worker thread. Transcripts are read here, because other extensions share the host's thread.
import { loadTranscript, looksLikeTranscript, type LoadedTranscript } from "../../load/transcript";
import { InputError } from "../../model/input-error";
import type { WorkerMethods } from "./protocol";
import { post, serve } from "./serve";

const PROGRESS_STEP = 0.01;

let loaded: LoadedTranscript | undefined;

function requireLoaded(): LoadedTranscript {
  if (!loaded) throw new InputError("The transcript has not been read yet.");
  return loaded;
}

serve<WorkerMethods>({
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
});
