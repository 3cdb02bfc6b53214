import { useEffect, useState } from "preact/hooks";

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; setState(state: unknown): void };

interface StateChannel<Sent, State> {
  post: (message: Sent) => void;
  /** The editor gets this back when it restores the page after a reload of the window. */
  save: (saved: unknown) => void;
  /** Undefined until the editor has answered. */
  useEditorState: () => State | undefined;
}

/** For a page that the editor sends its whole state, each time that changes. */
export function stateChannel<Sent, Received extends { state: unknown }>(): StateChannel<
  Sent,
  Received["state"]
> {
  const editor = acquireVsCodeApi();
  return {
    post: (message) => editor.postMessage(message),
    save: (saved) => editor.setState(saved),
    useEditorState() {
      const [state, setState] = useState<Received["state"]>();
      useEffect(() => {
        const receive = ({ data }: MessageEvent<Received>): void => setState(data.state);
        window.addEventListener("message", receive);
        editor.postMessage({ type: "ready" });
        return () => window.removeEventListener("message", receive);
      }, []);
      return state;
    },
  };
}
