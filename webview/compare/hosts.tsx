// Where the comparison gets its state: from the editor, or from the data in a self-contained page.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type {
  CompareHostMessage,
  CompareViewMessage,
  SavedComparison,
  StandaloneComparison,
} from "../../src/view/compare-protocol";
import { stateChannel } from "../host/state-channel";
import { CompareApp } from "./app";

export function InEditor(): VNode | null {
  const { post, save, useEditorState } = useMemo(
    () => stateChannel<CompareViewMessage, CompareHostMessage>(),
    [],
  );
  const state = useEditorState();
  useEffect(() => {
    if (!state) return;
    const { before, after } = state.files;
    save({ version: 1, before: before.path, after: after.path } satisfies SavedComparison);
  }, [state]);
  if (!state) return null;
  const names = { before: state.files.before.name, after: state.files.after.name };
  return (
    <CompareApp
      names={names}
      reading={state.reading}
      onSwap={() => post({ type: "swap" })}
      editor={{ files: state.files, post }}
    />
  );
}

export function InPage({ data: { names, orders } }: { data: StandaloneComparison }): VNode {
  const [isSwapped, setSwapped] = useState(false);
  const reading = useMemo(
    () => ({ status: "ready" as const, ...(isSwapped ? orders.swapped : orders.given) }),
    [isSwapped],
  );
  return (
    <CompareApp
      names={isSwapped ? { before: names.after, after: names.before } : names}
      reading={reading}
      onSwap={() => setSwapped(!isSwapped)}
    />
  );
}
