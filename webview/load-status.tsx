import type { VNode } from "preact";
import { useHost } from "./host/host";
import type { Load } from "./state/use-session";
import { Button, ProgressRing } from "./toolkit";

/** Stands in for the view until there is a transcript to show. */
export function LoadStatus({ load }: { load: Exclude<Load, { status: "ready" }> }): VNode {
  const host = useHost();
  if (load.status === "loading") {
    const done = Math.floor(100 * load.fraction);
    return (
      <div class="status" data-testid="loading">
        <ProgressRing />
        <p role="progressbar" aria-label="Reading the transcript" aria-valuenow={done}>
          Reading the transcript… {done}%
        </p>
        <Button onClick={() => host.post({ type: "cancel" })}>Cancel</Button>
      </div>
    );
  }
  return (
    <div class="status" role="alert" data-testid={load.status}>
      <h1>{load.status === "failed" ? "This file could not be opened" : "Reading was cancelled"}</h1>
      {load.status === "failed" && <p class="message">{load.message}</p>}
      <div class="actions">
        <Button appearance="primary" onClick={() => host.post({ type: "reload" })}>
          Reload
        </Button>
        <Button onClick={() => host.post({ type: "openAsText" })}>Open as text</Button>
      </div>
    </div>
  );
}
