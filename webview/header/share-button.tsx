import type { VNode } from "preact";
import { useHost } from "../host/host";
import { Button } from "../toolkit";

export function ShareButton(): VNode | null {
  const host = useHost();
  if (!host.hasWorkspace) return null;
  return (
    <Button testId="share" label="Share as a page" onClick={() => host.post({ type: "share" })}>
      Share…
    </Button>
  );
}
