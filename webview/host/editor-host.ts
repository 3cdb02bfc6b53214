import { inOneShape } from "../../src/model/copies";
import type { Transcript } from "../../src/model/transcript";
import type { ChangesMessage, EditorMessage, HostMessage, ViewMessage } from "../../src/view/protocol";
import { withChanges, type TranscriptChanges } from "../../src/view/transcript-changes";
import type { Host } from "./host";

declare function acquireVsCodeApi(): {
  postMessage(message: ViewMessage): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export function editorHost(): Host {
  const editor = acquireVsCodeApi();
  const listeners = new Set<(message: HostMessage) => void>();
  let transcript: Transcript | undefined;
  let latest: ChangesMessage | undefined;

  /** Undefined when later changes are waiting: a run may grow faster than its chart is drawn. */
  async function unpack(message: ChangesMessage): Promise<HostMessage | undefined> {
    const { name, outOfDate, packed, budgets } = message;
    try {
      const json = new Blob([packed.slice()]).stream().pipeThrough(new DecompressionStream("gzip"));
      const changes = (await new Response(json).json()) as TranscriptChanges;
      for (const { blocks } of changes.threads)
        for (const entry of blocks.changed) entry[1] = inOneShape(entry[1]);
      transcript = withChanges(transcript, changes);
      return message === latest
        ? { type: "document", document: { name, outOfDate, transcript }, budgets }
        : undefined;
    } catch (error) {
      transcript = undefined;
      return { type: "failed", message: `The view could not take in this transcript: ${String(error)}` };
    }
  }

  // One at a time, so that no message overtakes a document that is being unpacked.
  let delivered = Promise.resolve();
  window.addEventListener("message", ({ data }: MessageEvent<EditorMessage>) => {
    if (data.type === "changes") latest = data;
    delivered = delivered
      .then(async () => {
        const message = data.type === "changes" ? await unpack(data) : data;
        if (message) listeners.forEach((listener) => listener(message));
      })
      .catch(reportError);
  });
  return {
    hasText: true,
    hasWorkspace: true,
    post: (message) => editor.postMessage(message),
    copy: (text) => editor.postMessage({ type: "copy", text }),
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    savedState: () => editor.getState(),
    saveState: (state) => editor.setState(state),
  };
}
