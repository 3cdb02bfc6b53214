import { useEffect } from "preact/hooks";
import type { Strategy } from "../../src/simulate/strategy";
import { useHost } from "./host";

interface Props {
  threadId: string;
  turn?: number;
  strategy?: Strategy | undefined;
}

/** Tells the host what is on screen, so that a command from the palette acts on that. */
export function Showing({ threadId, turn, strategy }: Props): null {
  const host = useHost();
  useEffect(
    () => host.post({ type: "showing", threadId, turn, strategy: strategy ?? {} }),
    [host, threadId, turn, strategy],
  );
  return null;
}
