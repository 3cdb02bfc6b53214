import { useEffect, useState } from "preact/hooks";
import type { LiveHostMessage, LiveState, LiveViewMessage } from "../../src/view/live-protocol";

declare function acquireVsCodeApi(): { postMessage(message: LiveViewMessage): void };

const editor = acquireVsCodeApi();

export function post(message: LiveViewMessage): void {
  editor.postMessage(message);
}

/** Undefined until the editor has answered, and null when there is no run. */
export function useLiveState(): LiveState | null | undefined {
  const [state, setState] = useState<LiveState | null>();
  useEffect(() => {
    const receive = ({ data }: MessageEvent<LiveHostMessage>): void => setState(data.state);
    window.addEventListener("message", receive);
    post({ type: "ready" });
    return () => window.removeEventListener("message", receive);
  }, []);
  return state;
}
