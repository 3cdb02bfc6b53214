// The worker thread. Transcripts are read here, because other extensions share the host's thread.
import { followTranscript } from "../../live/follow";
import { looksLikeTranscript, type LoadedTranscript } from "../../load/transcript";
import { InputError } from "../../model/input-error";
import type { WorkerMethods } from "./protocol";
import { post, serve } from "./serve";

const PROGRESS_STEP = 0.01;

let loaded: LoadedTranscript | undefined;
/** The latest state that the host has. */
let sent: LoadedTranscript | undefined;
let wake: (() => void) | undefined;

function requireLoaded(): LoadedTranscript {
  if (!loaded) throw new InputError("The transcript has not been read yet.");
  return loaded;
}

serve<WorkerMethods>({
  looksLikeTranscript,
  load: (path) =>
    new Promise((resolve, reject) => {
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
          resolve(update.transcript);
          wake?.();
        },
        // Once it has loaded, a file that is deleted or half rewritten leaves its last chart on show.
        onError: reject,
      });
    }),
  async nextUpdate() {
    if (loaded === sent) await new Promise<void>((resolve) => (wake = resolve));
    sent = requireLoaded();
    return sent.transcript;
  },
  payload: (threadId, blockId) => requireLoaded().payload(threadId, blockId),
  search: (threadId, query) => requireLoaded().search(threadId, query),
});
