import type { VNode } from "preact";
import { useHost } from "../host/host";
import { Button } from "../toolkit";

export function OpenHandler({ tool }: { tool: string }): VNode | null {
  const host = useHost();
  if (!host.hasWorkspace) return null;
  return (
    <div class="open-handler">
      <Button testId="open-handler" onClick={() => host.post({ type: "openHandler", tool })}>
        Open handler
      </Button>
    </div>
  );
}
