import type { VNode } from "preact";
import type { Thread } from "../../src/model/transcript";
import { OPEN_HOME } from "../../src/view/protocol";
import { useHost } from "../host/host";
import { useToolHome } from "../host/requests";
import { Button } from "../toolkit";

/** Shows once the handler is found: a tool that is built into the agent has none. */
export function OpenHandler({ thread, tool }: { thread: Thread; tool: string }): VNode | null {
  const host = useHost();
  const home = useToolHome(thread, tool);
  if (!home) return null;
  return (
    <div class="open-handler">
      <Button testId="open-handler" onClick={() => host.post({ type: "openHandler", tool })}>
        {OPEN_HOME[home]}
      </Button>
    </div>
  );
}
