import type { VNode } from "preact";
import { HostContext, type Host } from "./host/host";
import { LoadStatus } from "./load-status";
import { useSession } from "./state/use-session";
import { PaletteContext, useLivePalette } from "./theme/palette";
import { TranscriptView } from "./transcript-view";

export function App({ host }: { host: Host }): VNode {
  const { load, ...session } = useSession(host);
  return (
    <HostContext.Provider value={host}>
      <PaletteContext.Provider value={useLivePalette()}>
        {load.status === "ready" ? (
          <TranscriptView document={load.document} {...session} />
        ) : (
          <LoadStatus load={load} />
        )}
      </PaletteContext.Provider>
    </HostContext.Provider>
  );
}
